// The main flows, for the page on its own and in a host's frame, at any width.
//
// Each is given a new `project` (kit/project.js), and `open(query)`, which loads the page in English with
// ?dir= set to that project's folder and returns the Playwright Frame that shows it. `expect(pattern)` names a console error that must come.
// Flows share a store, so none leaves a global note or a changed setting behind.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { daysAgo } from './kit/project.js'

export const MARKUP = '<img src=x onerror=alert(1)> <script>alert(2)</script> &amp; "数据库" </p><b>每天备份</b> {n}|$&'

export const go = (ui, view) => ui.getByRole('navigation').getByRole('link', { name: view }).click()
export const click = (within, name) => within.getByRole('button', { name, exact: true }).click()
export const region = (ui, name) => ui.getByRole('region', { name, exact: true })
export const sees = (within, text) => within.getByText(text).filter({ visible: true }).first().waitFor()

/** Waits for `read` to give the expected value. */
export async function becomes(read, expected) {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await sleep(20)) {
    if (isDeepStrictEqual(await read(), expected)) return
  }
  assert.deepEqual(await read(), expected)
}

export const lists = (ui, ...texts) => becomes(() => ui.locator('.rows .entry').allTextContents(), texts)
export const row = (ui, text) => ui.locator('.rows > li', { hasText: text })
export const field = (project, id, name) => async () => (await project.show(id))[name]
const hasNoMarkup = async ui => assert.equal(await ui.locator('main, dialog').locator('img, script, b').count(), 0)

/** The flows that need no folder, and so run for a user of a team's server too. */
export const sharedFlows = {
  async 'what an agent writes appears by itself, and moves nothing that the user is on'({ project, open }) {
    await project.import(Array.from({ length: 40 }, (_, i) => ({ content: `Note number ${i}.`, created_at: daysAgo(1 + i) })))
    const ui = await open()
    const chosen = row(ui, 'Note number 25.')
    await chosen.getByRole('checkbox').check()
    await becomes(() => ui.locator('[aria-busy]').count(), 0)
    const top = () => chosen.evaluate(one => Math.round(one.getBoundingClientRect().top))
    const before = await top()
    await project.agentSaves('live', 'The mascot is a heron.')
    await row(ui, 'heron').waitFor({ state: 'attached' })
    assert.ok(Math.abs(await top() - before) <= 1)
    assert.deepEqual(await chosen.getByRole('checkbox').evaluate(box => [box.checked, box.matches(':focus')]), [true, true])
  },

  async 'a write during an open form is not overwritten, and the draft is kept'({ project, open, expect }) {
    expect(/status of 409/)
    const id = await project.remember('The port is 8080.', { tags: ['old'], key: 'port' })
    const ui = await open()
    await row(ui, '8080').getByRole('link').click()
    await click(ui, 'Edit')
    const draft = ui.getByLabel('What to remember')
    await draft.fill('The port is 8081.')
    await project.call('PATCH', 'memories', { ids: [id], content: 'The port is 9090.', tags: ['theirs'] })
    await click(ui, 'Save')
    await sees(ui.getByRole('alert'), 'Not saved: somebody changed this note')
    await sees(region(ui, 'The note as it is now'), 'The port is 9090.')
    assert.deepEqual([await draft.inputValue(), await field(project, id, 'content')()], ['The port is 8081.', 'The port is 9090.'])

    const successor = await project.remember('The port is 7070.', { key: 'port' })
    await click(ui, 'Save')
    await sees(region(ui, 'The note as it is now'), 'The port is 7070.')
    await project.call('PATCH', 'memories', { ids: [successor], verdict: 'confirmed' })
    await click(ui, 'Save')
    await sees(ui, /^Saved\.$/)
    const { content, tags } = await project.show(successor)
    assert.deepEqual([content, tags], ['The port is 8081.', ['theirs']])
  },

  async 'Trash and Erase refuse a note that has changed since it was shown'({ project, open, expect }) {
    expect(/status of 409/)
    const id = await project.remember('Lunch is at noon.')
    const ui = await open()
    await row(ui, 'Lunch').getByRole('checkbox').check()
    // The page is kept from noticing.
    const pulse = await project.get('pulse')
    await ui.page().route('**/api/v1/pulse?*', route => route.fulfill({ json: pulse }))
    for (const [action, content] of [['Move to the trash', 'Lunch is at one.'], ['Erase', 'Lunch is at two.']]) {
      await becomes(() => ui.locator('[aria-busy]').count(), 0)
      await project.call('PATCH', 'memories', { ids: [id], content })
      await click(ui, action)
      await sees(ui.getByRole('dialog', { name: 'Changed in the meantime' }), content)
      await click(ui.getByRole('dialog'), 'Close')
      await lists(ui, content)
    }
    await click(ui, 'Erase')
    await sees(region(ui, 'Current notes'), 'Lunch is at two.')
    await project.call('PATCH', 'memories', { ids: [id], content: 'Lunch is at three.' })
    await click(ui, 'Erase for good')
    await sees(ui, 'Nothing was erased')
    await ui.page().unrouteAll()
    assert.equal(await field(project, id, 'status')(), 'active')
  },

  async 'Sessions shows the work by day and branch, and is searched, filtered and erased from'({ project, open }) {
    await project.remember('The shop sells rope.')
    const [coupons, fonts] = ['coupons', 'fonts'].map(name => `${name}-${Date.now()}`)
    const test = { kind: 'command', command: 'npm test' }
    await project.work(coupons, {
      title: 'Mend the <b>coupons</b>', branch: 'fix/coupons', at: daysAgo(3), asks: 'Why do the checkout tests fail in parallel?',
      answers: 'They shared one coupon code, so each test now creates its own.',
      calls: [{ ...test, failed: true, error: 'Error: coupon SPRING already redeemed' }, { kind: 'edit', path: 'test/checkout.js' }, test],
    })
    await project.work(coupons, { branch: 'fix/coupons', at: daysAgo(3), asks: 'Document the refund policy for Norwegian customers.', calls: [{ kind: 'edit', path: 'docs/refunds.md' }] })
    await project.work(fonts, { agent: 'claude', branch: 'main', asks: 'Host the fonts ourselves.' })
    const ui = await open({ session: fonts })
    await go(ui, 'Sessions')
    const titles = () => ui.locator('.session .title').allTextContents()
    await becomes(titles, ['Host the fonts ourselves.', 'Mend the <b>coupons</b>'])
    assert.deepEqual(await ui.locator('.day').evaluateAll(days => days.map(day => day.querySelector('h3').textContent)), ['main', 'fix/coupons'])
    assert.deepEqual(await ui.locator('.session[aria-current] .badge').allTextContents(), ['Current session', 'Claude Code'])
    await sees(ui.locator('.failure', { hasText: 'SPRING already redeemed' }), 'Passed later. Changed: test/checkout.js')
    await hasNoMarkup(ui)

    const episodes = () => ui.locator('.session li').count()
    await ui.getByRole('link', { name: 'docs/refunds.md' }).click()
    await becomes(episodes, 1)
    await ui.getByLabel('File').fill('')
    for (const [label, text, found] of [['Search sessions', 'spring REDEEMED', 1], ['Search sessions', 'mend', 2], ['Search sessions', 'command', 0], ['Branch', 'fix/coupons', 2]]) {
      await ui.getByLabel('Search sessions').fill('')
      await ui.getByLabel(label).fill(text)
      await becomes(episodes, found)
    }

    await ui.getByRole('link', { name: 'Mend the' }).click()
    await ui.locator('.turn summary', { hasText: 'They shared one coupon' }).click()
    await sees(ui.locator('.turn > p'), 'each test now creates its own')
    await click(ui.locator('.episode', { hasText: 'Norwegian' }), 'Erase this episode')
    await sees(region(ui, 'Turns of conversations'), 'Norwegian')
    await click(ui, 'Erase for good')
    await becomes(() => ui.locator('.episode').count(), 1)
    await project.agentSaves(coupons, 'Each test creates its own voucher.')
    await click(ui, 'Erase this session')
    await sees(ui, 'This also erases 1 current note that was saved in this session')
    await click(ui, 'Erase for good')
    await sees(ui, 'Nothing is kept of this session')
    await go(ui, 'Sessions')
    await becomes(titles, ['Host the fonts ourselves.'])
  },

  async 'a reminder in mid-turn stands where it happened, with its reason and its card'({ project, open }) {
    await project.remember('The shop sells rope.')
    const session = `again-${Date.now()}`
    const build = { kind: 'command', command: 'make assets' }
    const failed = { ...build, failed: true, error: 'Error: cannot find module sharp-libvips-linuxmusl in vendor/imaging' }
    await project.work(`${session}-first`, {
      at: daysAgo(2), asks: 'Get the thumbnail pipeline building on Alpine.', answers: 'The musl build of libvips was missing, so I installed it.',
      calls: [failed, { kind: 'command', command: 'apk add vips-dev' }, build],
    })
    await project.prompt(session, 'Rename the banner component.')
    const { entries } = await project.prompt(session, '', { calls: [failed] })
    await project.work(session, { asks: 'Rename the banner component.', answers: 'It is called Hero now.' })
    const ui = await open()
    await go(ui, 'Sessions')
    await ui.getByRole('link', { name: 'Rename the banner' }).click()
    await becomes(() => ui.locator('.conversation > *').evaluateAll(all => all.map(one => one.querySelector('strong, .badge').textContent)),
      ['User', 'First prompt', 'A failed command', 'Assistant'])
    const reminder = ui.getByRole('article').filter({ hasText: 'A failed command' })
    await sees(reminder, 'Shown because it met the same error.')
    assert.equal(await reminder.locator('.entry').textContent(), entries[0].content)
    await click(reminder, 'Noise')
    await reminder.getByRole('button', { name: 'Noise', pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-third`, '', { calls: [failed] })).text, '')
  },

  async 'noise is not offered again for the like, and a note that was not shown says why'({ project, open }) {
    const session = `why-${Date.now()}`
    const [prompt, kept] = ['Is the staging database slow?', 'The staging database is vacuumed nightly.']
    await project.import([{ content: kept }, { content: 'Kelp is self-hosted.' }, { content: 'The staging database ran on the ark.', status: 'archived' }])
    await project.prompt(session, prompt)
    const ui = await open()
    await go(ui, 'Recalls')
    await sees(ui, 'Shown because it shares “staging” and “database”.')
    await click(ui, 'Why not another note?')
    for (const [typed, reason] of [['kelp', 'it shares no word'], ['the ark', 'it is archived']]) {
      await ui.getByLabel('Find the note').fill(typed)
      await sees(ui.getByRole('dialog'), reason)
    }
    await click(ui, 'Close')

    await click(ui, 'Noise')
    await ui.getByRole('button', { name: 'Noise', pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-2`, 'Restart the staging database.')).entries.length, 0)
    await sees(ui, 'you marked it as noise')
    await click(ui, 'Helped')
    await ui.getByRole('button', { name: 'Helped', pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-3`, 'Restart the staging database.')).entries[0].content, kept)
  },
}

export const flows = {
  ...sharedFlows,

  async 'a note with markup and Chinese is added, found, edited and keeps its version'({ project, open }) {
    await project.remember('Deploys go to Fly.io.')
    const ui = await open()
    await click(ui, 'New note')
    await ui.getByLabel('What to remember').fill(MARKUP)
    await ui.getByRole('dialog').getByLabel('Level').selectOption('lesson')
    await ui.getByRole('dialog').getByLabel('Tags').fill('<b>ops</b>，运维')
    await click(ui, 'Save')
    await lists(ui, MARKUP, 'Deploys go to Fly.io.')
    const [saved] = (await project.get('memories')).entries
    assert.deepEqual([saved.content, saved.level, saved.tags, saved.project], [MARKUP, 'lesson', ['<b>ops</b>', '运维'], project.name])

    const search = ui.getByRole('searchbox')
    for (const [typed, found] of [['epl', 'Deploys go to Fly.io.'], ['据库', MARKUP], ['where are we deploying', 'Deploys go to Fly.io.'], ['alert(1', MARKUP]]) {
      await search.fill(typed)
      await lists(ui, found)
    }
    assert.deepEqual(await ui.locator('mark').allTextContents(), ['alert(1'])
    assert.equal((await project.get('records')).records.length, 0, 'looking leaves no recall record')

    await row(ui, '数据库').getByRole('link').click()
    await click(ui, 'Edit')
    await ui.getByLabel('What to remember').fill(`${MARKUP}\n两次`)
    await click(ui, 'Save')
    await becomes(() => region(ui, 'Versions').getByRole('link').allTextContents(), [`${MARKUP}\n两次`, MARKUP])
    await region(ui, 'Freshness').getByRole('img', { name: /100% fresh/ }).waitFor()
    await hasNoMarkup(ui)
  },

  async 'notes are filtered, pinned, confirmed, trashed, restored and erased in bulk'({ project, open }) {
    const ids = [await project.remember('Alpha ships first.', { tags: ['plan'] }), await project.remember('Builds need Go.', { level: 'lesson' })]
    const ui = await open()
    await ui.getByLabel('Tag', { exact: true }).selectOption('plan')
    await lists(ui, 'Alpha ships first.')
    await ui.getByLabel('Level').selectOption('lesson')
    await ui.getByRole('link', { name: 'Clear the filters' }).click()
    await lists(ui, 'Builds need Go.', 'Alpha ships first.')

    const all = ui.getByLabel('Select all that are listed')
    const each = name => () => Promise.all(ids.map(id => field(project, id, name)()))
    await all.check()
    await click(ui, 'Pin')
    await becomes(each('pinned'), [true, true])
    await click(ui, 'Confirm')
    await becomes(each('verdict'), ['confirmed', 'confirmed'])
    await click(ui, 'Move to the trash')
    await sees(ui, 'Nothing is remembered yet')
    await click(ui, 'Undo')
    await lists(ui, 'Builds need Go.', 'Alpha ships first.')

    await all.check()
    await click(ui, 'Move to the trash')
    await lists(ui)
    await ui.getByLabel('Status').selectOption('trashed')
    await row(ui, 'Alpha').getByRole('checkbox').check()
    await click(ui, 'Restore')
    await lists(ui, 'Builds need Go.')
    await all.check()
    await click(ui, 'Erase')
    await click(ui, 'Cancel')
    assert.deepEqual(await each('status')(), ['active', 'trashed'])
    await click(ui, 'Erase')
    await click(ui, 'Erase for good')
    await sees(ui, 'The trash is empty')
    assert.equal((await project.get('memories?statuses=active&statuses=trashed')).total, 1)
  },

  async 'a session shows its recalls and compactions, tries a prompt, and is switched off'({ project, open }) {
    const session = `会话/${project.dir.length}#${Date.now()}`
    const inSession = encodeURIComponent(session)
    await project.remember('Invoices are uploaded to the bucket <b>inv-7</b>.')
    await project.remember('The pager rota is in the wiki, in the bucket of odd pages.')
    await project.prompt(inSession, 'Which bucket are invoices uploaded to?')
    await project.say(inSession, MARKUP, 'Done.')
    await project.prompt(inSession, 'How tall do giraffes grow?', { compacted: true })
    const ui = await open()
    await go(ui, 'Sessions')
    await ui.getByRole('link', { name: '每天备份' }).click()
    await sees(ui, 'The conversation was compacted')
    await sees(ui, 'given back what you said in 1 earlier turn')

    const record = ui.getByRole('article').filter({ hasText: 'Which bucket' })
    await record.getByRole('link', { name: '<b>inv-7</b>' }).waitFor()
    await sees(record, /Shown because it shares .*“invoices”/)
    await record.getByText(/near miss/).click()
    await sees(record, 'Not shown: it shares only “bucket”')
    const { records } = await project.get(`records?session=${inSession}`)
    await sees(record, `${records[1].tokens} tokens`)
    assert.equal(await record.locator('pre').textContent(), records[1].text)

    await ui.getByRole('searchbox', { name: 'Try a prompt' }).fill('Where is the pager rota?')
    await sees(region(ui, 'Try a prompt'), 'The pager rota is in the wiki')
    assert.deepEqual((await project.get(`records?session=${inSession}`)).records, records)

    await ui.getByRole('switch', { name: 'Memory in this session' }).uncheck()
    await sees(ui, 'Memory is off here')
    await sees(ui, 'Memory was switched off')
    assert.equal((await project.prompt(inSession, 'Where is the pager rota?')).text, '')
    await hasNoMarkup(ui)
  },

  async 'each thing in Review is decided with one click'({ project, open }) {
    const session = `review-${Date.now()}`
    const [earlier] = [await project.remember('Rate limits are 60 requests a minute.'), await project.remember('Rate limits are 120 requests a minute.')]
    writeFileSync(join(project.dir, 'tax.yaml'), 'vat: 19')
    const citing = await project.remember('VAT rates live in tax.yaml.')
    writeFileSync(join(project.dir, 'tax.yaml'), 'moved')
    await project.import([{ id: session, content: 'The old panel is under /legacy.', created_at: daysAgo(55) }])
    await project.say(session, 'Tidy the receipts.', 'Done.')
    const long = `${'Keep the changelog short. '.repeat(30)}${MARKUP}`
    const rule = await project.agentSaves(session, long, { level: 'rules' })
    const repeats = [await project.agentSaves(session, 'Receipts are rendered by the billing worker.'), await project.agentSaves(session, 'The billing worker renders all receipts.')]
    await project.dream(session, notes => ({
      actions: [{ action: 'merge', notes: notes.filter(note => /billing/.test(note.text)).map(note => note.id), content: 'The billing worker renders all receipts.' }],
    }))
    const ui = await open()
    await go(ui, 'Review')
    await becomes(() => ui.locator('nav .count').textContent(), '3')

    await click(region(ui, 'Possible conflicts').locator('.box', { hasText: '120' }), 'Keep this one')
    await becomes(field(project, earlier, 'status'), 'superseded')
    await sees(ui, long)
    await hasNoMarkup(ui)
    await click(ui, 'Approve')
    await becomes(field(project, rule, 'level'), 'rules')
    await click(region(ui, 'Files have changed'), 'Confirm')
    await becomes(field(project, citing, 'changed_files'), undefined)
    await click(region(ui, 'About to fade'), 'Confirm')
    await sees(ui, 'Nothing waits for you')

    assert.equal(await field(project, repeats[0], 'status')(), 'superseded')
    await click(region(ui, 'Selections and dreams'), 'Undo')
    await becomes(field(project, repeats[0], 'status'), 'active')
  },

  async 'Overview plots, imports, exports, backs up and verifies'({ project, open }) {
    await project.import([{ content: 'An old note.', created_at: daysAgo(10) }, { content: MARKUP }])
    const { record } = await project.prompt(`overview-${Date.now()}`, '数据库每天备份吗')
    const ui = await open()
    await go(ui, 'Overview')
    await region(ui, 'Growth').getByRole('img', { name: /Notes 2$/ }).waitFor()
    await region(ui, 'Tokens shown').getByRole('img', { name: `First prompt ${record.tokens} ` }).waitFor()

    await ui.locator('input[type=file]').setInputFiles({ name: 'notes.jsonl', mimeType: 'text/plain', buffer: Buffer.from('\uFEFF{"content":"导入的笔记"}\r\n') })
    await sees(ui, '1 memory will be added.')
    assert.equal((await project.get('memories')).total, 2, 'the preview adds nothing')
    await click(ui, 'Import')
    await region(ui, 'Growth').getByRole('img', { name: /Notes 3$/ }).waitFor()
    await sees(region(ui, 'Audit log'), '导入的笔记')

    const [download] = await Promise.all([ui.page().waitForEvent('download'), ui.getByRole('link', { name: 'Export as JSON Lines' }).click()])
    assert.ok(readFileSync(await download.path(), 'utf8').trim().split('\n').some(line => JSON.parse(line).content === MARKUP))
    await region(ui, 'Found on this machine').getByRole('button', { name: 'Look again' }).waitFor()
    await click(ui, 'Back up now')
    await sees(region(ui, 'Backups'), 'By hand')
    await click(ui, 'Verify the log')
    await sees(ui, 'The log is intact')
    await hasNoMarkup(ui)
  },

  async 'a setting is saved as soon as it is changed'({ project, open }) {
    const before = (await project.get('settings')).settings
    const ui = await open()
    await go(ui, 'Settings')
    await ui.getByLabel('Half-life in days').fill('7.5')
    await ui.getByRole('switch', { name: 'Dream at night' }).setChecked(!before.dream.enabled)
    const changed = { ...before, halfLifeDays: 7.5, dream: { ...before.dream, enabled: !before.dream.enabled } }
    const known = ({ halfLifeDays, dream, recallLimit }) => ({ halfLifeDays, dream, recallLimit })
    await becomes(async () => known((await project.get('settings')).settings), known(changed))
    await project.call('PATCH', 'settings', known(before))
  },

  async 'the keyboard is enough'({ project, open }) {
    const id = await project.remember('Fonts are self-hosted.')
    await project.remember('Logs are kept for a week.')
    const ui = await open()
    const { keyboard } = ui.page()
    await lists(ui, 'Logs are kept for a week.', 'Fonts are self-hosted.')
    await ui.getByRole('link', { name: 'Memories' }).focus()
    for (const key of ['j', 'ArrowDown', 'p']) await keyboard.press(key)
    await sees(row(ui, 'Fonts'), 'Pinned')
    await keyboard.press('Enter')
    await region(ui, 'Source').waitFor()
    await keyboard.press('Escape')
    await region(ui, 'Source').waitFor({ state: 'hidden' })
    await keyboard.press('Delete')
    await lists(ui, 'Logs are kept for a week.')
    await keyboard.press('u')
    await becomes(field(project, id, 'status'), 'active')

    await keyboard.press('n')
    await keyboard.type('Pick npx 2 jobs?')
    await keyboard.press('Control+Enter')
    await sees(ui.locator('.rows'), 'Pick npx 2 jobs?')
    await keyboard.press('/')
    await keyboard.type('np')
    await lists(ui, 'Pick npx 2 jobs?')
    await keyboard.press('Enter')
    await keyboard.press('4')
    await sees(ui, 'Nothing waits for you')
  },
}
