// A test file's browser and servers, and a tab of its own for each test.
import { after, before } from 'node:test'
import { launch, watch } from './browser.js'
import { Project } from './project.js'
import { serve } from './server.js'
import { wordsIn } from './words.js'

/** Starts Chromium and a server that the file's tests share. */
export function stage() {
  const servers = []
  let browser, shared

  /** Closed at the end, since a page that outlives its server reports errors. */
  async function ownServer(env) {
    const own = await serve(env)
    servers.push(own)
    return own
  }

  before(async () => {
    [browser, shared] = await Promise.all([launch(), ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none' })])
  })
  after(() => Promise.all([browser, ...servers].map(one => one.close())))

  /** A new tab and project. The test fails on any fault that it does not expect. */
  async function visit(t, { at = shared, expected = [], lang = 'en', ...options } = {}) {
    const project = new Project(at)
    const page = await browser.newPage({ locale: lang === 'zh' ? 'zh-CN' : 'en-GB', ...options })
    const faults = watch(page, at.base)
    t.after(async () => {
      await page.close()
      faults.check(...expected)
    })
    async function open(query = {}, hash = '') {
      // A user's token names no folder.
      const dir = (query.token ?? at.token).startsWith('bwh_') ? '' : project.dir
      await page.goto(`${at.base}?${new URLSearchParams({ token: at.token, dir, ...query })}${hash}`)
      await page.locator('main, form').first().waitFor()
      return page.mainFrame()
    }
    return { project, page, open, server: at, browser, lang, t: wordsIn(lang), expect: pattern => expected.push(pattern) }
  }

  return { visit, ownServer }
}
