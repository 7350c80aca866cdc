// The Settings view has what the server has, and allows what it allows.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { becomes, sees } from './flows.js'
import { stage } from './kit/visit.js'

/** Lists, paths, what HTTP may not change, and caps, which drop data when they are lowered. */
const ONLY_IN_THE_FILE = ['exclude', 'projects', 'projectDir', 'redactPatterns', 'maxNotes', 'maxTurns', 'maxRecords', 'backgroundAgent', 'embedding', 'chat']

const { visit } = stage()

async function settingsPage(t, options) {
  const { project, page, open } = await visit(t, options)
  const stored = async () => (await project.get('settings')).settings
  const before = await stored()
  t.after(() => project.call('PATCH', 'settings', before))
  const ui = await open({}, '#/settings')
  await ui.getByRole('spinbutton').first().waitFor()
  return { project, page, ui, stored }
}

test('every setting is on the page with a label and a hint, or is known to be only in the file', async t => {
  const { ui, stored } = await settingsPage(t)
  const keys = Object.entries(await stored()).filter(([key]) => !ONLY_IN_THE_FILE.includes(key))
    .flatMap(([key, value]) => (typeof value === 'object' ? Object.keys(value).map(inner => `${key}.${inner}`) : key))
  const rows = await ui.locator('.setting').evaluateAll(all => all.map(one => [one.control.dataset.key, one.firstChild.textContent]))
  assert.deepEqual(rows.map(([key]) => key).sort(), [...keys, 'lang', 'theme'].sort())
  assert.deepEqual(rows.filter(([key, words]) => words.startsWith(key) || words.endsWith('.hint')), [])
})

test('the page allows each setting the range that the server does', async t => {
  const { project, ui } = await settingsPage(t)
  const accepts = (key, value) => project.call('PATCH', 'settings', key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value)).then(() => true, () => false)
  for (const [key, min, max] of await ui.locator('input[max]').evaluateAll(all => all.map(one => [one.dataset.key, Number(one.min), Number(one.max)]))) {
    assert.deepEqual([await accepts(key, min - 1), await accepts(key, min), await accepts(key, max), await accepts(key, max + 1)], [false, true, true, false], key)
  }
  assert.deepEqual(await ui.locator('input[type=number]:not([max])').evaluateAll(all => all.map(one => one.dataset.key)), ['modelContext'])
  assert.deepEqual([await accepts('modelContext', 0), await accepts('modelContext', 1999), await accepts('modelContext', 2000)], [true, false, true])
})

test('a value out of range is refused by its label, and a context and a zone are saved', async t => {
  const { ui, stored } = await settingsPage(t, { lang: 'zh' })
  async function enter(label, value) {
    await ui.getByLabel(label).fill(value)
    await ui.getByLabel(label).blur()
  }
  for (const [label, key, refusal] of [['每条提示词的记忆数', 'hitTopK', '应为 0 到 10 之间的整数。'], ['模型的上下文长度', 'modelContext', '应为 0，或不小于 2,000 的整数。']]) {
    await enter(label, '1999')
    await sees(ui, `“${label}”${refusal}`)
    assert.equal(await ui.getByLabel(label).inputValue(), String((await stored())[key]))
  }
  await enter('模型的上下文长度', '2000')
  await ui.getByLabel('夜间时段的时区').selectOption('Asia/Shanghai')
  await becomes(() => stored().then(({ modelContext, timeZone, dream }) => [modelContext, timeZone, dream.timeZone]), [2000, '', 'Asia/Shanghai'])
})

test('only the settings that a host overrides say so', async t => {
  const { page, ui, stored } = await settingsPage(t)
  const { dream } = await stored()
  const preferences = { dream: { ...dream, windowEnd: dream.windowEnd - 1 } }
  await page.setExtraHTTPHeaders({ 'Bowhead-Caller': encodeURIComponent(JSON.stringify({ preferences })) })
  await page.reload()
  await becomes(() => ui.locator('.setting', { hasText: 'overrides this' }).evaluateAll(all => all.map(one => one.control.dataset.key)), ['dream.windowEnd'])
})
