// The decisions that wait in Review.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { becomes, click, field, region, sees } from './flows.js'
import { Project, daysAgo } from './kit/project.js'
import { stage } from './kit/visit.js'

const { visit } = stage()

test('a double click approves one write, with no error', async t => {
  const { project, page, open } = await visit(t)
  await project.say('twice', 'Tidy the receipts.', 'Done.')
  for (const rule of ['Always squash.', 'Never rebase.']) await project.agentSaves('twice', rule, { level: 'rules' })
  const ui = await open({}, '#/review')
  const approve = ui.getByRole('button', { name: 'Approve' })
  await approve.first().click()
  await becomes(() => approve.count(), 1)
  // The second half, which now meets the other write's button.
  await approve.hover()
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await click(ui, 'Reject')
  await sees(ui, 'Rejected.')
  assert.equal((await project.get('memories?levels=rules')).total, 1)
})

test('a decision is undone, and Review says whose files it could not check', async t => {
  const { project, open, server } = await visit(t)
  const far = new Project(server, 'far')
  writeFileSync(join(far.dir, 'tax.yaml'), 'vat: 19')
  await far.remember('VAT rates live in tax.yaml.')
  await project.say('undo', 'Tidy the receipts.', 'Done.')
  const rule = await project.agentSaves('undo', 'Always sign tags.', { level: 'rules', global: true })
  const rival = await project.remember('Rate limits are 60 requests a minute.')
  await project.remember('Rate limits are 120 requests a minute.')
  const state = async () => (await Promise.all([rule, rival].map(project.show))).map(({ status, scope, level, review, conflicts }) => ({ status, scope, level, review, conflicts }))
  const before = await state()
  const ui = await open({}, '#/review')
  await sees(ui, 'The files of far could not be checked')
  for (const [text, decision] of [['sign tags', 'Approve'], ['sign tags', 'Reject'], ['Rate limits', 'Both are true'], ['120', 'Keep this one']]) {
    await becomes(() => ui.locator('[aria-busy]').count(), 0)
    await click(ui.locator(text === '120' ? '.box' : '.items > li', { hasText: text }), decision)
    await ui.locator('.toast .undo').waitFor()
    assert.notDeepEqual(await state(), before)
    await click(ui.locator('.toast'), 'Undo')
    await sees(ui, 'Undone.')
    assert.deepEqual(await state(), before, decision)
  }
})

test('a repeated correction becomes a rule, and a note that a model replaced comes back', async t => {
  const { project, open } = await visit(t)
  await project.import([
    { id: 'offered', content: 'Use pnpm here.', status: 'archived', review: { offered: true, held: true, level: 'rules' } },
    { id: 'successor', content: 'The kiln runs on gas.' },
    { id: 'replaced', content: 'The kiln is electric.', status: 'superseded', superseded_by: 'successor', review: { replaced: true } },
  ])
  const ui = await open({}, `#/review?project=${(await project.get('status')).project.id}`)
  await click(region(ui, 'Corrections that you repeat'), 'Approve')
  await becomes(field(project, 'offered', 'level'), 'rules')
  await click(region(ui, 'Replaced by a model’s judgement'), 'Reject')
  await becomes(field(project, 'replaced', 'status'), 'active')
})

test('a rule from an abandoned branch is listed, and approving keeps it', async t => {
  const { project, open } = await visit(t)
  execFileSync('git', ['init', '-q', '-b', 'main'], { cwd: project.dir })
  await project.work('spike', { branch: 'spike/graphql', asks: 'Try GraphQL for the catalogue.', calls: [{ kind: 'edit', path: 'schema.js', lines: [1, 2, 3] }] })
  await project.import([{ id: 'resolvers', level: 'rules', branch: 'spike/graphql', content: 'Every resolver uses a data loader.' }])
  const opening = async () => (await project.prompt('later', 'How tall do giraffes grow?', { peek: true })).text
  assert.doesNotMatch(await opening(), /data loader/)
  const ui = await open({}, '#/review')
  await sees(region(ui, 'Rules from abandoned branches'), 'Said on spike/graphql.')
  await click(region(ui, 'Rules from abandoned branches'), 'Approve')
  await region(ui, 'Rules from abandoned branches').waitFor({ state: 'detached' })
  assert.match(await opening(), /data loader/)
})

test('a long list is folded, and stays unfolded while it is worked through', async t => {
  const { project, open } = await visit(t)
  await project.import(Array.from({ length: 14 }, (_, i) => ({ content: `Note number ${i}.`, created_at: daysAgo(50) })))
  const fading = region(await open({}, '#/review'), 'About to fade')
  const listed = () => fading.getByRole('listitem').count()
  await becomes(listed, 10)
  assert.equal(await fading.locator('.tally').textContent(), '14')
  await click(fading, 'Show more')
  await becomes(listed, 14)
  await click(fading.getByRole('listitem').last(), 'Confirm')
  await becomes(listed, 13)
})

test('a conflict shows both notes to their ends, and names their project', async t => {
  const { open, server } = await visit(t)
  const far = new Project(server, 'quotas')
  const start = 'Every partner has a quota, which the gateway counts by key and by region. '.repeat(8)
  const texts = [120, 60].map(n => `${start}It is ${n} requests a minute.`)
  await far.import(texts.map((content, i) => ({ id: `quota${i}`, content, conflicts: [`quota${1 - i}`] })))
  const sides = (await open({}, '#/review')).locator('.conflict .box', { hasText: 'quotas' }).locator('.entry')
  await becomes(async () => (await sides.allTextContents()).sort(), texts)
  assert.deepEqual(await sides.evaluateAll(all => all.map(one => one.scrollHeight > one.clientHeight)), [false, false])
})

test('a conflict is not settled against words that the page has not shown', async t => {
  const { open, page, server } = await visit(t, { expected: [/status of 409/] })
  const far = new Project(server, 'ferries')
  await far.import(['nine', 'ten'].map((hour, i) => ({ id: `ferry${i}`, content: `The ferry leaves at ${hour}.`, conflicts: [`ferry${1 - i}`] })))
  const ui = await open({}, '#/review')
  const nine = ui.locator('.conflict .box', { hasText: 'at nine' })
  await sees(nine, 'at nine')
  const pulse = await (await page.waitForResponse('**/api/v1/pulse?*')).json()
  await page.route('**/api/v1/pulse?*', route => route.fulfill({ json: pulse }))
  await far.call('PATCH', 'memories', { ids: ['ferry1'], content: 'On Sundays the ferry leaves at ten.' })
  await click(nine, 'Keep this one')
  await sees(ui.getByRole('dialog', { name: 'Changed in the meantime' }), 'On Sundays')
  assert.equal(await field(far, 'ferry1', 'status')(), 'active')
})

test('a dream names its project, and its unfolded changes stay open while an agent writes', async t => {
  const { open, server } = await visit(t)
  const far = new Project(server, 'dreamt')
  await far.say('long', 'Tidy the notes.', 'Done.')
  const repeats = ['kiln', 'glaze', 'shed', 'wheel', 'bench'].map(thing => [`The potter cleans the ${thing}.`, `The ${thing} is cleaned by the potter.`])
  for (const note of repeats.flat()) await far.agentSaves('long', note)
  await far.dream('long', notes => ({
    actions: repeats.map(pair => ({ action: 'merge', notes: notes.filter(({ text }) => pair.includes(text)).map(({ id }) => id), content: pair[0] })),
  }))
  const ui = await open({}, '#/review')
  const fold = region(ui, 'Selections and dreams').getByRole('listitem').filter({ hasText: 'dreamt' }).locator('details')
  await fold.getByText('Show more').click()
  const drawn = await fold.elementHandle()
  await far.agentSaves('long', 'The mascot is a heron.')
  await becomes(() => drawn.evaluate(one => one.isConnected), false)
  assert.equal(await fold.evaluate(one => one.open), true)
})
