// The page in Chromium, against the real `bowhead serve`.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { after, before, test } from 'node:test'
import { becomes, click, flows, go, lists, region, sees } from './flows.js'
import { launch, watch } from './kit/browser.js'
import { Project } from './kit/project.js'
import { sample } from './kit/sample.js'
import { serve } from './kit/server.js'

const VIEWS = ['memories', 'recalls', 'review', 'overview', 'settings']

const ownServers = []
let browser, server
before(async () => {
  [browser, server] = await Promise.all([launch(), serve({ BOWHEAD_EMBEDDING_MODEL: 'none' })])
})
after(() => Promise.all([browser, server, ...ownServers].map(one => one.close())))

/** A browser of its own for one test, which fails on any fault that it does not expect. */
async function visit(t, { at = server, expected = [], ...options } = {}) {
  const project = new Project(at)
  const page = await browser.newPage({ locale: 'en-GB', ...options })
  const faults = watch(page, at.base)
  t.after(async () => {
    await page.close()
    faults.check(...expected)
  })
  async function open(query = {}) {
    await page.goto(`${at.base}?${new URLSearchParams({ token: at.token, dir: project.dir, ...query })}`)
    await page.locator('main, form').waitFor()
    return page.mainFrame()
  }
  return { project, page, open }
}

async function ownServer(env) {
  const own = await serve(env)
  // Closed at the end, since a page that outlives its server reports errors.
  ownServers.push(own)
  return own
}

for (const [name, flow] of Object.entries(flows)) {
  test(name, async t => flow(await visit(t)))
}

test('an empty store says what to do next, and the first note starts the folder\'s project', async t => {
  const { project, open } = await visit(t, { at: await ownServer() })
  const ui = await open()
  for (const [view, advice] of [['Recalls', 'No recalls yet'], ['Review', 'Nothing waits for you'], ['Overview', 'Nothing has changed yet'], ['Memories', 'Nothing is remembered yet']]) {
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
  const other = new Project(server, '<b>别的')
  await other.remember('Only in the other project.')
  const { project, page, open } = await visit(t)
  await project.remember('Only here.')
  const ui = await open()
  await lists(ui, 'Only here.')
  await ui.getByLabel('Project').selectOption({ label: other.name })
  await ui.getByRole('link', { name: 'Only in the other' }).click()
  await page.reload()
  await lists(ui, 'Only in the other project.')
  await sees(region(ui, 'Details'), other.name)
})

test('a refusal names its cause, and loses nothing that was typed', async t => {
  const { project, open } = await visit(t, { expected: [/status of 413/, /status of 400/] })
  const ui = await open()
  await click(ui.locator('.toolbar'), 'New note')
  await ui.getByLabel('What to remember').fill('long '.repeat(14_000))
  await click(ui, 'Save')
  await sees(ui.getByRole('alert'), /limit|over|at most/)
  assert.equal((await ui.getByLabel('What to remember').inputValue()).length, 70_000)
  await click(ui, 'Cancel')

  await go(ui, 'Settings')
  await ui.getByLabel('Results per search').fill('500')
  await ui.getByLabel('Results per search').blur()
  await sees(ui, 'set it from 1 to 50')
  assert.equal(await ui.getByLabel('Results per search').inputValue(), '10')
  assert.equal((await project.get('settings')).settings.recallLimit, 10)
})

test('without a token the page asks for one, and says so when the server has gone', async t => {
  const at = await serve()
  const { open } = await visit(t, { at, expected: [/status of 401/, /ERR_CONNECTION/] })
  try {
    const ui = await open({ token: 'wrong' })
    for (const [token, outcome] of [['also wrong', 'is not this server'], [at.token, 'Nothing is remembered yet']]) {
      await ui.getByLabel('Token').fill(token)
      await click(ui, 'Sign in')
      await sees(ui, outcome)
    }
    await go(ui, 'Settings')
    await click(ui, 'Sign out')
    await ui.getByLabel('Token').waitFor()
    await open()
    await at.close()
    await go(ui, 'Review')
    await sees(ui, 'Bowhead does not answer')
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

test('every view fits a phone in both languages, with every phrase filled in', async t => {
  const at = await ownServer()
  const { shop, deploy, session } = await sample(at)
  await shop.remember('W'.repeat(500), { title: 'T'.repeat(200), tags: ['g'.repeat(200)] })
  const { page, open } = await visit(t, { at, viewport: { width: 360, height: 700 } })
  for (const lang of ['en', 'zh']) {
    await open({ lang, dir: shop.dir })
    for (const view of [...VIEWS, `memories?id=${deploy}`, `recalls?session=${session}`].reverse()) {
      await page.evaluate(hash => new Promise(resolve => {
        globalThis.addEventListener('hashchange', resolve, { once: true })
        globalThis.location.hash = hash
      }), `#/${view}`)
      await page.locator('[aria-busy]').first().waitFor({ state: 'detached' })
      assert.doesNotMatch(await page.locator('body').innerText(), /undefined|NaN|\{\w+\}|\[object|could not be loaded|加载失败/, view)
      const tooWide = await page.locator('.root, .scroller, nav').evaluateAll(all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.className))
      assert.deepEqual(tooWide, [], `${view} in ${lang}`)
    }
  }
})
