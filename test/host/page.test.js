// The Memory page in the Settings of the real "dsh web", in Chromium. The tests share one tab.
import assert from 'node:assert/strict'
import { after, afterEach, before, test } from 'node:test'
import { MARKUP, click, flows, go, lists, sees, sharedFlows } from '../page/flows.js'
import { launch, watch } from '../page/kit/browser.js'
import { Project } from '../page/kit/project.js'
import { wordsIn } from '../page/kit/words.js'
import { Host, codeword, until } from './kit/host.js'

let host, web, browser, page, faults, base, workspace
before(async () => {
  [host, browser] = await Promise.all([Host.create('web'), launch()])
  web = await host.web()
  base = `${web.url}/bowhead/`
  workspace = host.project('商店 & co')
  await web.rpc('workspace/create', { path: workspace })
  await host.bowhead(workspace, 'remember', MARKUP)
  await host.bowhead(host.project('elsewhere'), 'remember', 'A note of another project.')

  page = await browser.newPage({ locale: 'en-GB', viewport: { width: 1280, height: 860 } })
  faults = watch(page, base, { only: true })
  await page.goto(web.address)
  await click(page, 'Continue')
  await click(page, 'Account menu')
  await page.getByText('Settings', { exact: true }).click()
})
const expected = []
afterEach(() => faults.check(...expected.splice(0)))
after(() => Promise.all([browser.close(), host.close()]))

/** Chooses the section anew, and returns its frame. */
async function openSection({ general = 'General', memory = 'Memory' } = {}) {
  await click(page, general)
  await click(page, memory)
  const ui = await (await page.locator(`iframe[title="${memory}"]`).elementHandle()).contentFrame()
  await ui.locator('main').waitFor()
  return ui
}

test("the page opens on the workspace's notes, and a note added there reaches the model", async () => {
  const ui = await openSection()
  const { searchParams } = new URL(await page.locator('iframe[title="Memory"]').getAttribute('src'), base)
  assert.equal(searchParams.get('dir'), workspace)
  assert.match(searchParams.get('session'), /^session-/)
  await lists(ui, MARKUP)
  const note = `发票上传到存储桶 <i>${codeword()}</i>。`
  await click(ui, 'New note')
  await ui.getByLabel('What to remember').fill(note)
  await click(ui, 'Save')
  await lists(ui, note, MARKUP)
  assert.match((await web.ask(workspace, '发票上传到哪个存储桶？')).blocks.join(), new RegExp(/KW-\d+/.exec(note)[0]))
})

test('a real session shows what its model was given, and is switched off from the page', async () => {
  const [session, first, second] = [await web.session(workspace), codeword(), codeword()]
  await host.bowhead(workspace, 'remember', `The pager rota lives in ${first}.`)
  await host.bowhead(workspace, 'remember', `Release notes are drafted in ${second}.`)
  const { blocks } = await web.prompt(session, 'Where is the pager rota?')

  const ui = await openSection()
  await go(ui, 'Sessions')
  const title = ui.locator('.session', { hasText: 'pager rota' }).locator('.title')
  assert.doesNotMatch(await title.textContent(), /pager rota/, "the title is DSH's, and not the first prompt")
  await title.click()
  assert.deepEqual([await ui.getByRole('article').filter({ hasText: first }).locator('pre').textContent()], blocks)
  await ui.getByRole('switch', { name: 'Memory in this session' }).uncheck()
  await until('the switch', async () => /Memory is off/.test(await web.status(session)))
  assert.ok(!(await web.prompt(session, 'Where are release notes drafted?')).text.includes(second))
})

for (const [lang, name, flow] of Object.entries({ en: flows, zh: sharedFlows }).flatMap(([lang, some]) => Object.entries(some).map(one => [lang, ...one]))) {
  test(`${name} (${lang})`, async () => {
    const project = new Project({ base, root: host.root, cookie: web.cookie })
    async function open(query) {
      const ui = page.frames().find(frame => frame.url().startsWith(base)) ?? await openSection()
      await ui.goto(`${base}?${new URLSearchParams({ embed: '1', lang, dir: project.dir, ...query })}`)
      await ui.locator('main').waitFor()
      return ui
    }
    await flow({ project, open, lang, t: wordsIn(lang), expect: pattern => expected.push(pattern) })
  })
}

// Last, because it changes the shared tab.
test("the page follows DSH's theme and language", async () => {
  const scheme = ui => ui.locator('html').evaluate(root => root.ownerDocument.defaultView.getComputedStyle(root).colorScheme)
  assert.equal(await scheme(await openSection()), 'light')

  await click(page, 'General')
  await click(page, 'Dark')
  await click(page, 'English')
  await page.getByText('中文', { exact: true }).click()
  const ui = await openSection({ general: '通用设置', memory: '记忆' })
  await sees(ui, '新建笔记')
  assert.equal(await scheme(ui), 'dark')
})
