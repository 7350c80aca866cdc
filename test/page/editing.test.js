// Nothing that is typed is lost, and nothing is acted on that the user cannot see.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { test } from 'node:test'
import { becomes, click, field, go, lists, region, row, sees } from './flows.js'
import { Project } from './kit/project.js'
import { stage } from './kit/visit.js'

const { visit } = stage()
const content = ui => ui.getByLabel('What to remember')
const chosen = picker => picker.evaluate(select => select.selectedOptions[0].textContent)
const picker = ui => ui.locator('header').getByLabel('Project')

test('a draft outlasts Esc, a reload and an expired sign-in, until it is saved or cancelled', async t => {
  const { project, page, open, server } = await visit(t, { expected: [/status of 401/] })
  const ui = await open()
  await click(ui.locator('.toolbar'), 'New note')
  await content(ui).fill('Half a thought')
  await page.keyboard.press('Escape')
  await sees(ui, 'Your draft is kept')
  await click(ui.locator('.toolbar'), 'New note')
  assert.equal(await content(ui).inputValue(), 'Half a thought')

  await content(ui).fill('A whole thought.')
  await ui.getByRole('dialog').getByLabel('Tags').fill('#a #b, C#, release notes')
  await page.reload()
  assert.equal(await content(ui).inputValue(), 'A whole thought.')
  await page.context().clearCookies({ name: /^bowhead-/ })
  await ui.getByLabel('Token').fill(server.token)
  await click(ui, 'Sign in')
  await click(ui, 'Save')
  await lists(ui, 'A whole thought.')
  assert.deepEqual((await project.get('memories')).entries[0].tags, ['a', 'b', 'C#', 'release notes'])

  for (let round = 0; round < 2; round++) {
    await click(ui.locator('.toolbar'), 'New note')
    assert.equal(await content(ui).inputValue(), '')
    await content(ui).fill('Never mind')
    await click(ui, 'Cancel')
  }
})

test('editing a note of a project that is newer than the page leaves it there', async t => {
  const { project, page, open, server } = await visit(t)
  await project.remember('An early note.')
  const ui = await open()
  await lists(ui, 'An early note.')
  // The page is kept from learning of the project.
  const known = await project.get('projects')
  await page.route('**/api/v1/projects?*', route => route.fulfill({ json: known }))
  const later = new Project(server, 'zeta')
  const id = await later.remember('A late note.')
  await page.evaluate(hash => (globalThis.location.hash = hash), `#/memories?id=${id}`)
  await click(ui, 'Edit')
  assert.equal(await chosen(ui.getByRole('dialog').getByRole('combobox', { name: 'Project', exact: true })), 'zeta')
  await content(ui).fill('A later note.')
  await click(ui, 'Save')
  await sees(ui, 'Saved.')
  const saved = await later.show(id)
  assert.deepEqual([saved.content, saved.project], ['A later note.', 'zeta'])
})

test('the picker names the project that the page acts on, and namesakes are told apart', async t => {
  const { open, server } = await visit(t)
  const [acme, globex] = ['acme', 'globex'].map(owner => {
    const project = new Project(server, 'api')
    for (const args of [['init', '-q'], ['remote', 'add', 'origin', `git@example.com:${owner}/api.git`]]) execFileSync('git', args, { cwd: project.dir })
    return project
  })
  await acme.remember('Acme bills monthly.')
  const ui = await open({ dir: acme.dir })
  await row(ui, 'Acme').getByRole('link').click()
  await globex.remember('Globex bills weekly.')
  const drawing = name => ui.getByRole('button', { name, exact: true }).locator('path').getAttribute('d')
  const pin = await drawing('Pin')
  await click(ui, 'Pin')
  assert.notEqual(await drawing('Unpin'), pin)
  await becomes(() => chosen(picker(ui)), 'acme/api')
  await picker(ui).selectOption({ label: 'All projects' })
  await sees(row(ui, 'Globex'), 'globex/api')
  await go(ui, 'Overview')
  await sees(region(ui, 'Audit log'), 'globex/api')
  await ui.locator('input[type=file]').setInputFiles({ name: 'notes.jsonl', mimeType: 'text/plain', buffer: Buffer.from('{"content":"Imported."}') })
  await sees(ui.getByRole('dialog').getByRole('term'), 'acme/api')
  await ui.getByLabel('Import into').selectOption({ label: 'globex/api' })
  await sees(ui.getByRole('dialog').getByRole('term'), 'globex/api')
})

test('erasing an old version names the current note that goes with it', async t => {
  const { project, open } = await visit(t)
  await project.remember('The port is 8080.', { key: 'port' })
  const current = await project.remember('The port is 9090.', { key: 'port', pinned: true })
  const ui = await open()
  await ui.getByLabel('Status').selectOption('superseded')
  await lists(ui, 'The port is 8080.')
  await ui.getByLabel('Select all that are listed').check()
  await click(ui, 'Erase')
  await sees(ui, 'This also erases 1 current note that you did not select')
  await sees(region(ui, 'Current notes'), 'The port is 9090.')
  await sees(region(ui, 'Current notes'), 'Pinned')
  await sees(region(ui, 'Earlier versions and trashed notes'), 'The port is 8080.')
  assert.equal(await field(project, current, 'status')(), 'active')
})

test('in a narrow panel Delete takes the open note and no hidden row, and Back returns to the list', async t => {
  const { project, page, open } = await visit(t, { viewport: { width: 420, height: 700 } })
  const [ticked, opened] = [await project.remember('Fonts are self-hosted.'), await project.remember('Logs are kept for a week.')]
  const ui = await open()
  await row(ui, 'Fonts').getByRole('checkbox').check()
  await row(ui, 'Logs').getByRole('link').click()
  await region(ui, 'Source').waitFor()
  await page.keyboard.press('Delete')
  await becomes(field(project, opened, 'status'), 'trashed')
  assert.equal(await field(project, ticked, 'status')(), 'active')
  await page.goBack()
  await sees(ui, '1 selected')
})

test('Back returns the focus to the row, even if the list is redrawn on the way', async t => {
  const { project, page, open } = await visit(t, { viewport: { width: 420, height: 700 } })
  await project.remember('Fonts are self-hosted.')
  // Holds back the news of the new address.
  await page.addInitScript(() => globalThis.addEventListener('hashchange', event => {
    if (!event.isTrusted) return
    event.stopImmediatePropagation()
    globalThis.release = () => globalThis.dispatchEvent(new event.constructor(event.type, event))
  }))
  const ui = await open()
  await row(ui, 'Fonts').getByRole('link').click()
  await region(ui, 'Source').waitFor()
  await page.goBack()
  await project.remember('Logs are kept for a week.')
  await row(ui, 'Logs').waitFor({ state: 'attached' })
  await page.evaluate(() => globalThis.release())
  assert.deepEqual(await ui.locator(':focus').allTextContents(), ['Fonts are self-hosted.'])
})

test('a write from the command line appears in the open page', async t => {
  const { project, open, server } = await visit(t)
  const id = await project.remember('The kiln cools overnight.')
  const ui = await open()
  await lists(ui, 'The kiln cools overnight.')
  await server.bowhead(project.dir, 'remember', 'Glaze is kept in the shed.')
  await lists(ui, 'Glaze is kept in the shed.', 'The kiln cools overnight.')
  await server.bowhead(project.dir, 'erase', '--yes', id)
  await lists(ui, 'Glaze is kept in the shed.')
})
