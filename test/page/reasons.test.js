// Why an entry was shown, or was not, in words that are true.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { becomes, click, sees } from './flows.js'
import { Project, daysAgo } from './kit/project.js'
import { stage } from './kit/visit.js'

const { visit } = stage()

const retries = { path: 'src/retry.js', lines: [1, 2, 3, 4] }
const read = what => ({ calls: [{ kind: 'read', ...what }] })

/** The episode that wrote `retries`. */
const writeRetries = project => project.work(`retries-${Date.now()}`, {
  at: daysAgo(2), asks: 'Add retries to the uploader.', answers: 'The delays have jitter because the gateway drops bursts.', calls: [{ kind: 'edit', ...retries }],
})

test('a handover and a read give their reasons, in both languages', async t => {
  const { project, open } = await visit(t)
  writeFileSync(join(project.dir, 'tax.yaml'), 'vat: 19')
  await project.remember('VAT rates live in tax.yaml.')
  await writeRetries(project)
  await project.prompt('handed', 'continue')
  await project.prompt('reading', 'How tall do giraffes grow?')
  for (const what of [retries, { path: 'tax.yaml' }]) await project.prompt('reading', '', read(what))
  for (const [lang, reasons] of Object.entries({
    en: [/it cites the file being read/, /it wrote the lines being read/, /this is the latest work/],
    zh: [/引用了正在读取的文件/, /正在读取的代码是它写下的/, /这是最近的工作/],
  })) {
    const ui = await open({ lang }, `#/recalls?project=${(await project.get('status')).project.id}`)
    const given = ui.locator('.record > .hits .verdict')
    await becomes(() => given.count(), reasons.length)
    for (const [i, text] of (await given.allTextContents()).entries()) assert.match(text, reasons[i])
  }
})

test('a note that is trashed, of another project or over the count says so', async t => {
  const { project, open, server } = await visit(t)
  await project.import([
    ...['Amber', 'Birch', 'Cedar'].map(name => ({ content: `${name} reads the warehouse ledger replica.` })),
    { content: 'Dogwood once had a long talk with the auditors and now also reads the warehouse ledger replica.' },
    { content: 'Elm reads the warehouse ledger replica.', status: 'trashed' },
  ])
  await new Project(server, 'other').remember('Fir reads the warehouse ledger replica.')
  await project.prompt('counted', 'What reads the warehouse ledger replica?')
  const ui = await open({}, '#/recalls?session=counted')
  await click(ui, 'Why not another note?')
  for (const [typed, reason] of [['dogwood', 'better matches filled “Memories per prompt”'], ['elm', 'it is in the trash'], ['fir', 'it belongs to another project']]) {
    await ui.getByLabel('Find the note').fill(typed)
    await sees(ui.getByRole('dialog'), reason)
  }
})

test('a block that the host dropped is not passed off as shown', async t => {
  const { project, open } = await visit(t)
  await project.remember('The pager rota is in the wiki.')
  const { record } = await project.prompt('dropped', 'Where is the pager rota?')
  await project.post(`records/${record.id}/undelivered?session=dropped`)
  const ui = await open({}, '#/recalls?session=dropped')
  await sees(ui, 'the host never gave the block to the model')
  await sees(ui, 'The text that never reached the model')
  assert.doesNotMatch(await ui.getByRole('article').innerText(), /Shown because|Helped|the model gets/)
})

test('an old recall shows the text as it was then', async t => {
  const { project, open } = await visit(t)
  const id = await project.remember('The staging database is on port 5433.')
  await project.prompt('then', 'Which port is the staging database on?')
  await project.call('PATCH', 'memories', { ids: [id], content: 'The staging database is on port 6000.' })
  const ui = await open({}, '#/recalls?session=then')
  await sees(ui, 'Edited since')
  assert.deepEqual(await ui.locator('.hit .entry').allTextContents(), ['The staging database is on port 5433.'])
  await sees(ui, 'Shown because it shares “port”, “staging” and “database”.')
})

test('among all projects a recall names its own, and a first prompt that brought no entry says so', async t => {
  const { project, open } = await visit(t)
  await project.import(Array.from({ length: 12 }, (_, i) => ({ content: `Note number ${i}.` })))
  await project.prompt('bare', 'How tall do giraffes grow?')
  const record = (await open({}, '#/recalls?session=bare')).getByRole('article')
  await sees(record, 'No note or episode was quoted.')
  assert.match(await record.locator('.meta bdi').textContent(), /shop$/)
})

test('a session that began with a paste has a title of one line, tries a prompt in its own project, and lists all that an erase takes', async t => {
  const { open, server } = await visit(t)
  const other = new Project(server, 'other')
  await other.remember('The pager rota is in the wiki.')
  await other.work('pasted', { asks: `why\n${'panic: the pool is closed\n'.repeat(40)}` })
  const ui = await open({}, '#/sessions?session=pasted')
  assert.match(await ui.getByRole('heading', { name: 'why' }).textContent(), /^why (panic: the pool is closed ){4}[\w: ]+…$/)
  await ui.getByRole('searchbox', { name: 'Try a prompt' }).fill('Where is the pager rota?')
  await sees(ui.locator('.tried'), 'The pager rota is in the wiki.')
  await click(ui, 'Erase this session')
  const list = ui.getByRole('dialog').locator('.listing')
  await sees(list, 'Done.')
  assert.ok(await list.evaluate(one => one.scrollHeight <= one.clientHeight), 'the paste hides nothing')
})

// Last, because it changes the shared server's settings.
test('reminders in mid-turn are switched off in Settings', async t => {
  const { project, open } = await visit(t)
  await writeRetries(project)
  const reminder = async () => (await project.prompt('peeking', '', { ...read(retries), peek: true })).text
  await project.prompt('peeking', 'How tall do giraffes grow?')
  assert.match(await reminder(), /gateway/)
  const ui = await open({}, '#/settings')
  await ui.getByRole('switch', { name: 'Remind in mid-turn' }).uncheck()
  await sees(ui, 'Saved.')
  assert.equal(await reminder(), '')
})
