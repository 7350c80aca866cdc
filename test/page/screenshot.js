// Saves a picture of the Memories view to the file that the argument names. scripts/screenshot runs it.
import { launch } from './kit/browser.js'
import { sample } from './kit/sample.js'
import { serve } from './kit/server.js'

const [browser, server] = await Promise.all([launch(), serve({ BOWHEAD_EMBEDDING_MODEL: 'none' })])
try {
  const { shop } = await sample(server)
  const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, deviceScaleFactor: 1.25, locale: 'en-US' })
  await page.goto(`${server.base}?${new URLSearchParams({ token: server.token, dir: shop.dir })}`)
  await page.getByRole('link', { name: 'deploy to Fly.io' }).click()
  await page.getByRole('region', { name: 'Versions' }).waitFor()
  await page.screenshot({ path: process.argv[2] })
} finally {
  await Promise.all([browser.close(), server.close()])
}
