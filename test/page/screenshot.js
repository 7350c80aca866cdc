// Saves a picture of the Sessions view to the file that the argument names. scripts/screenshot runs it.
import { launch } from './kit/browser.js'
import { sample } from './kit/sample.js'
import { serve } from './kit/server.js'

const [browser, server] = await Promise.all([launch(), serve({ BOWHEAD_EMBEDDING_MODEL: 'none' })])
try {
  const { shop, session } = await sample(server)
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, deviceScaleFactor: 1.25, locale: 'en-US' })
  await page.goto(`${server.base}?${new URLSearchParams({ token: server.token, dir: shop.dir, session })}`)
  await page.getByRole('link', { name: 'Sessions' }).click()
  await page.getByText('Current session').waitFor()
  await page.locator('nav .count').waitFor()
  await page.screenshot({ path: process.argv[2] })
} finally {
  await Promise.all([browser.close(), server.close()])
}
