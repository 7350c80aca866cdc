// The page in Chromium, against the real `bowhead serve`.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { test } from 'node:test'
import { becomes, click, flows, go, lists, region, sees } from './flows.js'
import { Project } from './kit/project.js'
import { sample } from './kit/sample.js'
import { serve } from './kit/server.js'
import { stage } from './kit/visit.js'
import { LANGUAGES } from './kit/words.js'

const VIEWS = ['memories', 'sessions', 'recalls', 'review', 'overview', 'settings']

const { visit, ownServer } = stage()

for (const [name, flow] of Object.entries(flows)) {
  for (const lang of LANGUAGES) test(`${name} (${lang})`, async t => flow(await visit(t, { lang })))
}

test('an empty store says what to do next, and the first note starts the folder\'s project', async t => {
  const { project, open } = await visit(t, { at: await ownServer() })
  const ui = await open()
  for (const [view, advice] of [['Sessions', 'No sessions yet'], ['Recalls', 'No recalls yet'], ['Review', 'Nothing waits for you'], ['Overview', 'Nothing has changed yet'], ['Memories', 'Nothing is remembered yet']]) {
    await go(ui, view)
    await sees(ui, advice)
  }
  await click(ui.locator('.empty'), 'New note')
  await ui.getByLabel('What to remember').fill('The first note.')
  await click(ui, 'Save')
  await lists(ui, 'The first note.')
  assert.equal((await project.get('memories')).entries[0].project, project.name)
  await ui.getByLabel('Project').selectOption({ label: project.name })
})

test('a long list loads as it is scrolled, and Shift selects a range', async t => {
  const { project, open } = await visit(t)
  await project.import(Array.from({ length: 130 }, (_, i) => ({ content: `Note number ${i}` })))
  const ui = await open()
  await sees(ui, '130 memories')
  const rows = ui.locator('.rows > li')
  assert.equal(await rows.count(), 50)
  await becomes(() => rows.last().scrollIntoViewIfNeeded().then(() => rows.count()), 130)
  assert.equal(new Set(await ui.locator('.rows .entry').allTextContents()).size, 130)
  await rows.nth(45).getByRole('checkbox').check()
  await rows.nth(54).getByRole('checkbox').click({ modifiers: ['Shift'] })
  await click(ui, 'Archive')
  await sees(ui, '120 memories')
})

test('another project is chosen, and an address brings back what was open', async t => {
  const { project, page, open, server } = await visit(t)
  const other = new Project(server, '<b>别的')
  await other.remember('Only in the other project.')
  await project.remember('Only here.')
  const ui = await open()
  await lists(ui, 'Only here.')
  await ui.getByLabel('Project').selectOption({ label: other.name })
  await ui.getByRole('link', { name: 'Only in the other' }).click()
  await page.reload()
  await lists(ui, 'Only in the other project.')
  await sees(region(ui, 'Details'), other.name)
})

test('without a token the page asks for one, takes the printed URL, and says so when the server has gone', async t => {
  const at = await serve()
  const { open } = await visit(t, { at, expected: [/status of 401/, /ERR_CONNECTION/] })
  try {
    const ui = await open({ token: 'wrong' })
    for (const [token, outcome] of [['also wrong', 'does not accept that token'], [`Bowhead is at ${at.base}?token=${at.token}`, 'Nothing is remembered yet']]) {
      await ui.getByLabel('Token').fill(token)
      await click(ui, 'Sign in')
      await sees(ui, outcome)
    }
    await go(ui, 'Settings')
    await click(ui, 'Sign out')
    await ui.getByLabel('Token').waitFor()
    await open()
    await at.close()
    await sees(ui, 'what you see may be out of date')
    await go(ui, 'Review')
    await sees(ui, 'Check that it is still running')
  } finally {
    await at.close()
  }
})

test('the model is downloaded only when asked for, and a failure shows', async t => {
  let requests = 0
  const hub = createServer((_, response) => {
    requests++
    response.writeHead(404).end()
  })
  await once(hub.listen(0, '127.0.0.1'), 'listening')
  t.after(() => hub.close())
  const { open } = await visit(t, { at: await ownServer({ HF_ENDPOINT: `http://127.0.0.1:${hub.address().port}` }) })
  const ui = await open()
  await go(ui, 'Overview')
  await sees(ui, 'Not downloaded')
  assert.equal(requests, 0)
  await ui.getByRole('button', { name: /^Download \(\d+ MB\)$/ }).click()
  await sees(region(ui, 'Recall by meaning'), 'The download failed.')
  await ui.getByText('The server’s own words').click()
  await sees(region(ui, 'Recall by meaning'), '404')
})

test('language and theme follow the browser, the user\'s choice and then the address', async t => {
  const { page, open } = await visit(t, { locale: 'zh-CN', colorScheme: 'dark' })
  const look = () => page.evaluate(() => {
    const [red] = globalThis.getComputedStyle(globalThis.document.body).backgroundColor.match(/\d+/)
    return [globalThis.document.querySelector('nav a').textContent, red < 128 ? 'dark' : 'light']
  })
  const ui = await open()
  assert.deepEqual(await look(), ['记忆', 'dark'])
  await click(ui, 'English')
  await click(ui, 'Switch between light and dark')
  await open()
  assert.deepEqual(await look(), ['Memories', 'light'])
  await open({ lang: 'zh', theme: 'dark' })
  assert.deepEqual(await look(), ['记忆', 'dark'])
})

test('language and theme outlast a change of port', async t => {
  const [{ browser, server }, other] = await Promise.all([visit(t), ownServer()])
  const page = await browser.newPage({ locale: 'en-GB' })
  t.after(() => page.close())
  await page.goto(`${server.base}?token=${server.token}`)
  await click(page, 'Switch between light and dark')
  await click(page, '中文')
  await page.goto(`${other.base}?token=${other.token}`)
  await sees(page, '还没有任何记忆')
  assert.equal(await page.locator('html').getAttribute('data-theme'), 'dark')
})

test('every view fits a phone in both languages, with every phrase filled in', async t => {
  const at = await ownServer()
  const { shop, deploy, session } = await sample(at)
  await shop.remember('W'.repeat(500), { title: 'T'.repeat(200), tags: ['g'.repeat(200)] })
  const { page, open } = await visit(t, { at, viewport: { width: 360, height: 700 } })
  for (const lang of LANGUAGES) {
    await open({ lang, dir: shop.dir })
    for (const view of [...VIEWS, `memories?id=${deploy}`, `sessions?session=${session}`].reverse()) {
      await page.evaluate(hash => new Promise(resolve => {
        globalThis.addEventListener('hashchange', resolve, { once: true })
        globalThis.location.hash = hash
      }), `#/${view}`)
      await page.locator('[aria-busy]').first().waitFor({ state: 'detached' })
      assert.doesNotMatch(await page.locator('body').innerText(), /undefined|NaN|\{\w+\}|\[object|could not be loaded|加载失败/, view)
      const tooWide = await page.locator('.root, .scroller, nav').evaluateAll(all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.className))
      assert.deepEqual(tooWide, [], `${view} in ${lang}`)
      if (view === 'overview') assert.ok((await page.locator('.log td:last-child').first().boundingBox()).width > 180, "the log's subjects can be read")
    }
  }
})
