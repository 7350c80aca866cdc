// What goes wrong is said in the page's language and with its labels.
import assert from 'node:assert/strict'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { becomes, click, go, lists, region, row, sees } from './flows.js'
import { stage } from './kit/visit.js'

const { visit, ownServer } = stage()
const alone = () => ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none' })
const toast = ui => () => ui.locator('.toast.failed > span').innerText()

test('a note that is too long is refused by its label, and is not lost', async t => {
  const ui = await (await visit(t, { lang: 'zh' })).open()
  await click(ui.locator('.toolbar'), '新建笔记')
  await ui.getByLabel('要记住的内容').fill('长'.repeat(22_000))
  await click(ui, '保存')
  await sees(ui.getByRole('alert'), '“要记住的内容”超出了 65,536 字节的上限')
  assert.equal((await ui.getByLabel('要记住的内容').inputValue()).length, 22_000)
})

test('a file that cannot be imported says why and where, with the parser\'s words folded away', async t => {
  const ui = await (await visit(t, { lang: 'zh', expected: [/status of 400/] })).open({}, '#/overview')
  for (const [name, content, said] of [
    ['photo.bin', '\0\0\0', 'Bowhead 不支持这个文件的格式。'],
    ['empty.json', '', '这个文件是空的，请重新导出。'],
    ['gbk.jsonl', Buffer.from('{"content":"a"}\n{"content":"\xc4\xe3"}\n', 'latin1'), '第 2 行不是 UTF-8 编码'],
    ['torn.jsonl', '{"content":"a"}\n{"content":"b"}\n{"content":\n{"content":"c"}\n', '第 3 行有误，因此没有导入任何内容。'],
  ]) {
    await ui.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })
    await sees(ui.locator('.toast'), said)
    assert.doesNotMatch(await toast(ui)(), /[a-z] [a-z]/)
  }
  await ui.getByText('查看具体原因').click()
  await sees(ui, /torn.jsonl, line 3/)
})

test('an undo that comes too late, and a search that is too long, name no id and no command', async t => {
  const { project, page, open } = await visit(t, { expected: [/status of 400/, /status of 404/] })
  const id = await project.remember('Lunch is at noon.')
  const ui = await open()
  for (const [meanwhile, said] of [
    ['forget', 'Nothing was done, because that note has since been superseded or moved to the trash.'],
    ['erase', 'That memory is no longer kept.'],
  ]) {
    await project.post('memories/restore', { ids: [id] })
    await project.call('PATCH', 'memories', { ids: [id], pinned: false })
    await page.reload()
    await row(ui, 'Lunch').getByRole('checkbox').check()
    await click(ui, 'Pin')
    await ui.locator('.toast .undo').focus()
    await project.post(`memories/${meanwhile}`, { ids: [id] })
    await click(ui, 'Undo')
    await becomes(toast(ui), said)
  }
  await go(ui, 'Sessions')
  await ui.getByLabel('Search sessions').fill([...'abcdefghijklmnopq'].join(' '))
  await sees(ui, 'Search for at most 16 words.')
})

test('a mistake in the settings file is named as such, and not as a silent server or a store in PostgreSQL', async t => {
  const { project, open, server } = await visit(t, { at: await alone(), lang: 'zh', expected: [/status of 400/] })
  await project.remember('The kiln cools overnight.')
  const ui = await open()
  await lists(ui, 'The kiln cools overnight.')
  const file = join(server.root, 'home/settings.toml')
  writeFileSync(file, '# Mine\nhitTopK = 99\n')
  await sees(ui.locator('.out-of-touch'), 'settings.toml 的第 2 行有误')
  await go(ui, '概览')
  await sees(region(ui, '备份'), 'settings.toml 的第 2 行有误')
  rmSync(file)
  await sees(region(ui, '备份'), '立即备份')
  await ui.locator('.out-of-touch').waitFor({ state: 'hidden' })
})

test('a failed dream, a damaged backup and a broken log are worded too', async t => {
  const { project, open, server } = await visit(t, { at: await alone(), lang: 'zh', expected: [/status of 500/] })
  await project.say('night', 'Tidy the receipts.', 'Done.')
  const id = await project.agentSaves('night', 'Receipts are rendered by the worker.')
  await project.agentSaves('night', 'Receipts are kept for a year.')
  await project.post('dreams', { session: 'night' })
  const { work } = await project.post('jobs/claim?session=night')
  await project.post('jobs/finish?session=night', { id: work.id, error: 'insufficient balance' })
  const { path, number } = await project.post('backups')

  const ui = await open({}, '#/review')
  await sees(region(ui, '筛选与梦境整理'), '调用模型失败。')
  await go(ui, '概览')
  await ui.locator('.notice', { hasText: '调用模型失败。' }).getByText('查看具体原因').click()
  await project.remember('The fold stays open through this.')
  await sees(region(ui, '审计日志'), 'The fold stays open')
  await sees(ui.locator('.figures'), /^3$/)
  await sees(ui, 'insufficient balance')

  writeFileSync(path, 'torn')
  await click(region(ui, '备份').getByRole('listitem').filter({ hasText: `#${number}` }), '恢复')
  await sees(ui.locator('.toast'), '这份备份已损坏，请另选一份。')

  const store = new DatabaseSync(join(server.root, 'home/bowhead.db'), { timeout: 20_000 })
  store.prepare('UPDATE memories SET content = ? WHERE id = ?').run('Altered.', id)
  store.close()
  await click(ui, '校验日志')
  await sees(region(ui, '审计日志'), `记忆 ${id} 被修改过，但没有相应的记录。`)
})
