// Overview tells the truth.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { becomes, click, region, sees } from './flows.js'
import { Project } from './kit/project.js'
import { stage } from './kit/visit.js'

const { visit, ownServer } = stage()
const figure = (ui, label) => () => ui.locator('.figures a', { hasText: label }).locator('strong').textContent()

test('"Notes" counts the list that it opens', async t => {
  const { project, open } = await visit(t)
  await project.import([{ content: 'In use.' }, { content: 'Put away.', status: 'archived' }, { content: 'Done with.', status: 'stale' }])
  const ui = await open({}, `#/overview?project=${(await project.get('status')).project.id}`)
  await becomes(figure(ui, 'Notes'), '1')
  await ui.locator('.figures a', { hasText: 'Notes' }).click()
  await sees(ui, '1 memory')
})

test('an import goes to the chosen project, and tells of redactions and caps', async t => {
  const { project, open, server } = await visit(t, { at: await ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none' }) })
  const other = new Project(server, 'other')
  await other.remember('The other project begins.')
  await project.call('PATCH', 'settings', { maxNotes: 2 })
  const ui = await open({}, '#/overview')
  const lines = ['One.', 'Two.', 'The database is postgres://app:hunter2secret@db.internal/app'].map(content => JSON.stringify({ content }))
  await ui.locator('input[type=file]').setInputFiles({ name: 'notes.jsonl', mimeType: 'text/plain', buffer: Buffer.from(lines.join('\n')) })
  await sees(ui, 'With a secret redacted')
  await sees(ui, 'A project keeps 2 active notes')
  await ui.getByLabel('Import into').selectOption({ label: 'other' })
  await sees(ui.getByRole('dialog').getByRole('term'), 'other')
  await click(ui, 'Import')
  await sees(ui, 'Imported 3 memories. A secret was redacted in 1 of them.')
  assert.equal((await other.get('memories?statuses=active&statuses=archived')).total, 4)
})

test('"intact" does not stay beside a check that failed', async t => {
  const { page, open } = await visit(t, { expected: [/ERR_FAILED/] })
  const ui = await open({}, '#/overview')
  await click(ui, 'Verify the log')
  await sees(ui, 'The log is intact')
  await page.route('**/audit/verify?*', route => route.abort())
  await click(ui, 'Verify the log')
  await sees(region(ui, 'Audit log'), 'The log could not be checked')
  assert.equal(await ui.getByText('The log is intact').count(), 0)
})
