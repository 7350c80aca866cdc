// Overview tells the truth.
import assert from 'node:assert/strict'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { becomes, click, go, region, sees } from './flows.js'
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

test('uploading an edited instruction file again tells of the items that have left it', async t => {
  const { project, open } = await visit(t)
  const ui = await open({}, '#/overview')
  const upload = (...items) => ui.locator('input[type=file]').setInputFiles({ name: 'AGENTS.md', mimeType: 'text/plain', buffer: Buffer.from(items.map(item => `- ${item}\n`).join('')) })
  await upload('The kiln cools overnight.', 'Glaze is kept in the shed.')
  await click(ui, 'Import')
  await sees(ui, 'Imported 2 memories.')
  await upload('The kiln cools overnight.')
  await sees(ui.getByRole('dialog'), 'Gone from the source, and so archived')
  await click(ui, 'Import')
  await sees(ui, '1 earlier import was updated or archived.')
  assert.deepEqual((await project.get('memories')).entries.map(({ content }) => content), ['The kiln cools overnight.'])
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

test('a store that is in use and an agent\'s transcripts are offered, and arrive whole', async t => {
  const { project, open, server } = await visit(t, { at: await ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none' }) })
  mkdirSync(join(project.dir, '.dsh-meow'))
  const meow = new DatabaseSync(join(project.dir, '.dsh-meow/memory.db'))
  t.after(() => meow.close())
  meow.exec('PRAGMA journal_mode = WAL')
  for (const level of ['soul', 'user', 'project', 'fact', 'lesson', 'topic']) {
    meow.exec(`CREATE TABLE ${level} (id TEXT PRIMARY KEY, title, content, importance DEFAULT 1, keywords DEFAULT '[]', status DEFAULT 'active', created_at DEFAULT 1700000000000)`)
  }
  for (let i = 0; i < 40; i++) {
    if (i === 35) meow.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    meow.prepare('INSERT INTO fact (id, content) VALUES (?, ?)').run(`f${i}`, `Kiln ${i} is in use.`)
  }
  const history = join(server.root, '.claude/projects/shop')
  mkdirSync(history, { recursive: true })
  const rows = [['user', 'Glaze the teapots.'], ['assistant', [{ type: 'text', text: 'All twelve are glazed.' }]]].map(([role, content], i) => JSON.stringify({
    type: role, uuid: `u${i}`, parentUuid: i ? 'u0' : null, sessionId: 'teapots', cwd: project.dir, timestamp: `2025-03-0${i + 1}T10:00:00Z`, message: { role, content },
  }))
  writeFileSync(join(history, 'teapots.jsonl'), `${rows.join('\n')}\n`)

  const ui = await open({}, '#/overview')
  await ui.locator('input[type=file]').setInputFiles(join(project.dir, '.dsh-meow/memory.db'))
  await sees(ui.getByRole('dialog'), 'which an upload leaves behind')
  await click(ui, 'Cancel')
  for (const [offer, done] of [['40 memories', 'Imported 40 memories.'], ['1 session', 'Imported 2 memories.']]) {
    await click(region(ui, 'Found on this machine').getByRole('listitem').filter({ hasText: offer }), 'Import…')
    await click(ui, 'Import')
    await sees(ui, done)
  }
  await go(ui, 'Sessions')
  await sees(ui, 'Glaze the teapots.')
})

test('every backup is listed with what it holds, and the chosen one is restored', async t => {
  const { project, open } = await visit(t, { at: await ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none' }) })
  const numbers = []
  for (let i = 1; i <= 6; i++) {
    await project.remember(`Kiln ${i} fires on day ${i}.`, { key: `kiln ${i}` })
    numbers.push((await project.post('backups')).number)
  }
  const total = async () => (await project.get('memories')).total
  const ui = await open({}, '#/overview')
  const backups = region(ui, 'Backups').getByRole('listitem').filter({ hasText: 'By hand' })
  await becomes(() => backups.count(), 6)
  await click(backups.filter({ hasText: 'Notes: 2 ' }), 'Restore')
  await sees(ui.getByRole('dialog', { name: `Go back to backup ${numbers[1]}?` }).getByRole('definition'), /^4$/)
  assert.equal(await total(), 6)
  await click(ui, 'Restore this backup')
  await becomes(total, 2)
  await click(ui, 'Undo')
  await becomes(total, 6)
})

test('tokens are those of the chosen project, and count the tools\' answers', async t => {
  const { project, open, server } = await visit(t)
  const other = new Project(server, 'other')
  await project.remember('The mascot is a heron.')
  await other.say('learning', 'Tidy the receipts.', 'Done.')
  for (const note of ['Receipts are rendered by the worker.', 'Receipts are kept for a year.']) await other.agentSaves('learning', note)
  await other.dream('learning', () => ({ actions: [] }))
  const answer = await fetch(`${server.base}mcp?${new URLSearchParams({ dir: project.dir })}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${server.token}`, 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'memory_recall', arguments: { query: 'mascot' } } }),
  })
  assert.match(await answer.text(), /heron/)

  const ui = await open({}, `#/overview?project=${(await project.get('status')).project.id}`)
  await becomes(figure(ui, 'Tokens on learning'), '0')
  const shown = await figure(ui, 'Tokens shown')()
  assert.ok(Number(shown) > 0)
  await region(ui, 'Tokens shown').getByRole('img', { name: `Tools’ answers ${shown}` }).waitFor()
  await ui.getByLabel('Project').selectOption({ label: 'other' })
  await becomes(async () => await figure(ui, 'Tokens on learning')() !== '0', true)
})
