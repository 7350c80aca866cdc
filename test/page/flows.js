// The main flows, for the page on its own and in a host's frame, at any width.
//
// Each is given a new `project` (kit/project.js), and `open(query)`, which loads the page in the language `lang` with
// ?dir= set to that project's folder and returns the Playwright Frame that shows it. `t` puts the page's words into that
// language (kit/words.js), and `expect(pattern)` names a console error that must come.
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

  async 'a write during an open form is not overwritten, and the draft is kept'({ project, open, expect, t }) {
    expect(/status of 409/)
    const id = await project.remember('The port is 8080.', { tags: ['old'], key: 'port' })
    const ui = await open()
    await row(ui, '8080').getByRole('link').click()
    await click(ui, t('Edit'))
    const draft = ui.getByLabel(t('What to remember'))
    await draft.fill('The port is 8081.')
    await project.call('PATCH', 'memories', { ids: [id], content: 'The port is 9090.', tags: ['theirs'] })
    await click(ui, t('Save'))
    await sees(ui.getByRole('alert'), t('Not saved: somebody changed this note'))
    await sees(region(ui, t('The note as it is now')), 'The port is 9090.')
    assert.deepEqual([await draft.inputValue(), await field(project, id, 'content')()], ['The port is 8081.', 'The port is 9090.'])

    const successor = await project.remember('The port is 7070.', { key: 'port' })
    await click(ui, t('Save'))
    await sees(region(ui, t('The note as it is now')), 'The port is 7070.')
    await project.call('PATCH', 'memories', { ids: [successor], verdict: 'confirmed' })
    await click(ui, t('Save'))
    await ui.getByText(t('Saved.'), { exact: true }).waitFor()
    const { content, tags } = await project.show(successor)
    assert.deepEqual([content, tags], ['The port is 8081.', ['theirs']])
  },

  async 'Trash and Erase refuse a note that has changed since it was shown'({ project, open, expect, t }) {
    expect(/status of 409/)
    const id = await project.remember('Lunch is at noon.')
    const ui = await open()
    await row(ui, 'Lunch').getByRole('checkbox').check()
    // The page is kept from noticing.
    const pulse = await project.get('pulse')
    await ui.page().route('**/api/v1/pulse?*', route => route.fulfill({ json: pulse }))
    for (const [action, content] of [[t('Move to the trash'), 'Lunch is at one.'], [t('Erase'), 'Lunch is at two.']]) {
      await becomes(() => ui.locator('[aria-busy]').count(), 0)
      await project.call('PATCH', 'memories', { ids: [id], content })
      await click(ui, action)
      await sees(ui.getByRole('dialog', { name: t('Changed in the meantime') }), content)
      await click(ui.getByRole('dialog'), t('Close'))
      await lists(ui, content)
    }
    await click(ui, t('Erase'))
    await sees(region(ui, t('Current notes')), 'Lunch is at two.')
    await project.call('PATCH', 'memories', { ids: [id], content: 'Lunch is at three.' })
    await click(ui, t('Erase for good'))
    await sees(ui, t('Nothing was erased'))
    await ui.page().unrouteAll()
    assert.equal(await field(project, id, 'status')(), 'active')
  },

  async 'Sessions shows the work by day and branch, and is searched, filtered and erased from'({ project, open, t }) {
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
    await go(ui, t('Sessions'))
    const titles = () => ui.locator('.session .title').allTextContents()
    await becomes(titles, ['Host the fonts ourselves.', 'Mend the <b>coupons</b>'])
    assert.deepEqual(await ui.locator('.day').evaluateAll(days => days.map(day => day.querySelector('h3').textContent)), ['main', 'fix/coupons'])
    assert.deepEqual(await ui.locator('.session[aria-current] .badge').allTextContents(), [t('Current session'), 'Claude Code'])
    await sees(ui.locator('.failure', { hasText: 'SPRING already redeemed' }), `${t('Passed later.')} ${t('Changed:')} test/checkout.js`)
    await hasNoMarkup(ui)

    const episodes = () => ui.locator('.session li').count()
    await ui.getByRole('link', { name: 'docs/refunds.md' }).click()
    await becomes(episodes, 1)
    await ui.getByLabel(t('File')).fill('')
    for (const [label, text, found] of [[t('Search sessions'), 'spring REDEEMED', 1], [t('Search sessions'), 'mend', 2], [t('Search sessions'), 'command', 0], [t('Branch'), 'fix/coupons', 2]]) {
      await ui.getByLabel(t('Search sessions')).fill('')
      await ui.getByLabel(label).fill(text)
      await becomes(episodes, found)
    }

    await ui.getByRole('link', { name: 'Mend the' }).click()
    await ui.locator('.turn summary', { hasText: 'They shared one coupon' }).click()
    await sees(ui.locator('.turn > p'), 'each test now creates its own')
    await click(ui.locator('.episode', { hasText: 'Norwegian' }), t('Erase this episode'))
    await sees(region(ui, t('Turns of conversations')), 'Norwegian')
    await click(ui, t('Erase for good'))
    await becomes(() => ui.locator('.episode').count(), 1)
    await project.agentSaves(coupons, 'Each test creates its own voucher.')
    await click(ui, t('Erase this session'))
    await sees(ui, t('This also erases {n} current note that was saved in this session', { n: 1 }))
    await click(ui, t('Erase for good'))
    await sees(ui, t('Nothing is kept of this session'))
    await go(ui, t('Sessions'))
    await becomes(titles, ['Host the fonts ourselves.'])
  },

  async 'a reminder in mid-turn stands where it happened, with its reason and its card'({ project, open, t, lang }) {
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
    await go(ui, t('Sessions'))
    await ui.getByRole('link', { name: 'Rename the banner' }).click()
    await becomes(() => ui.locator('.conversation > *').evaluateAll(all => all.map(one => one.querySelector('strong, .badge').textContent)),
      [t('User'), t('First prompt'), t('A failed command'), t('Assistant')])
    const reminder = ui.getByRole('article').filter({ hasText: t('A failed command') })
    await sees(reminder, t('Shown because it met the same error.'))
    const labels = { en: ['User: ', 'Assistant: ', 'Failed: '], zh: ['用户：', '助手：', '失败：'] }[lang]
    const card = ['User: ', 'Agent: ', 'Failed: '].reduce((text, label, i) => text.replace(label, labels[i]), entries[0].content)
    assert.equal(await reminder.locator('.entry').textContent(), card)
    await click(reminder, t('Noise'))
    await reminder.getByRole('button', { name: t('Noise'), pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-third`, '', { calls: [failed] })).text, '')
  },

  async 'noise is not offered again for the like, and a note that was not shown says why'({ project, open, t, lang }) {
    const session = `why-${Date.now()}`
    const [prompt, kept] = ['Is the staging database slow?', 'The staging database is vacuumed nightly.']
    await project.import([{ content: kept }, { content: 'Kelp is self-hosted.' }, { content: 'The staging database ran on the ark.', status: 'archived' }])
    await project.prompt(session, prompt)
    const ui = await open()
    await go(ui, t('Recalls'))
    await sees(ui, t('Shown because it shares {words}.', { words: { en: '“staging” and “database”', zh: '“staging”和“database”' }[lang] }))
    await click(ui, t('Why not another note?'))
    for (const [typed, reason] of [['kelp', t('it shares no word with the prompt')], ['the ark', t('it is archived')]]) {
      await ui.getByLabel(t('Find the note')).fill(typed)
      await sees(ui.getByRole('dialog'), reason)
    }
    await click(ui, t('Close'))

    await click(ui, t('Noise'))
    await ui.getByRole('button', { name: t('Noise'), pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-2`, 'Restart the staging database.')).entries.length, 0)
    await sees(ui, t('you marked it as noise'))
    await click(ui, t('Helped'))
    await ui.getByRole('button', { name: t('Helped'), pressed: true }).waitFor()
    assert.equal((await project.prompt(`${session}-3`, 'Restart the staging database.')).entries[0].content, kept)
  },
}

export const flows = {
  ...sharedFlows,

  async 'a note with markup and Chinese is added, found, edited and keeps its version'({ project, open, t }) {
    await project.remember('Deploys go to Fly.io.')
    const ui = await open()
    await click(ui, t('New note'))
    await ui.getByLabel(t('What to remember')).fill(MARKUP)
    await ui.getByRole('dialog').getByLabel(t('Level')).selectOption('lesson')
    await ui.getByRole('dialog').getByLabel(t('Tags')).fill('<b>ops</b>，运维')
    await click(ui, t('Save'))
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
    await click(ui, t('Edit'))
    await ui.getByLabel(t('What to remember')).fill(`${MARKUP}\n两次`)
    await click(ui, t('Save'))
    await becomes(() => region(ui, t('Versions')).getByRole('link').allTextContents(), [`${MARKUP}\n两次`, MARKUP])
    await region(ui, t('Freshness')).getByRole('img', { name: t('{share} fresh. Unless it is recalled', { share: '100%' }) }).waitFor()
    await hasNoMarkup(ui)
  },

  async 'notes are filtered, pinned, confirmed, trashed, restored and erased in bulk'({ project, open, t }) {
    const ids = [await project.remember('Alpha ships first.', { tags: ['plan'] }), await project.remember('Builds need Go.', { level: 'lesson' })]
    const ui = await open()
    await ui.getByLabel(t('Tag'), { exact: true }).selectOption('plan')
    await lists(ui, 'Alpha ships first.')
    await ui.getByLabel(t('Level')).selectOption('lesson')
    await ui.getByRole('link', { name: t('Clear the filters') }).click()
    await lists(ui, 'Builds need Go.', 'Alpha ships first.')

    const all = ui.getByLabel(t('Select all that are listed'))
    const each = name => () => Promise.all(ids.map(id => field(project, id, name)()))
    await all.check()
    await click(ui, t('Pin'))
    await becomes(each('pinned'), [true, true])
    await click(ui, t('Confirm'))
    await becomes(each('verdict'), ['confirmed', 'confirmed'])
    await click(ui, t('Move to the trash'))
    await sees(ui, t('Nothing is remembered yet'))
    await click(ui, t('Undo'))
    await lists(ui, 'Builds need Go.', 'Alpha ships first.')

    await all.check()
    await click(ui, t('Move to the trash'))
    await lists(ui)
    await ui.getByLabel(t('Status')).selectOption('trashed')
    await row(ui, 'Alpha').getByRole('checkbox').check()
    await click(ui, t('Restore'))
    await lists(ui, 'Builds need Go.')
    await all.check()
    await click(ui, t('Erase'))
    await click(ui, t('Cancel'))
    assert.deepEqual(await each('status')(), ['active', 'trashed'])
    await click(ui, t('Erase'))
    await click(ui, t('Erase for good'))
    await sees(ui, t('The trash is empty'))
    assert.equal((await project.get('memories?statuses=active&statuses=trashed')).total, 1)
  },

  async 'a session shows its recalls and compactions, tries a prompt, and is switched off'({ project, open, t }) {
    const session = `会话/${project.dir.length}#${Date.now()}`
    const inSession = encodeURIComponent(session)
    await project.remember('Invoices are uploaded to the bucket <b>inv-7</b>.')
    await project.remember('The pager rota is in the wiki, in the bucket of odd pages.')
    await project.prompt(inSession, 'Which bucket are invoices uploaded to?')
    await project.say(inSession, MARKUP, 'Done.')
    await project.prompt(inSession, 'How tall do giraffes grow?', { compacted: true })
    const ui = await open()
    await go(ui, t('Sessions'))
    await ui.getByRole('link', { name: '每天备份' }).click()
    await sees(ui, t('The conversation was compacted'))
    await sees(ui, t('given back what you said in {n} earlier turn', { n: 1 }))

    const record = ui.getByRole('article').filter({ hasText: 'Which bucket' })
    await record.getByRole('link', { name: '<b>inv-7</b>' }).waitFor()
    await sees(record.getByText(t('Shown because it shares {words}.')), '“invoices”')
    await record.getByText(t('{n} near miss')).click()
    await sees(record, t('Not shown: it shares only {words}', { words: '“bucket”' }))
    const { records } = await project.get(`records?session=${inSession}`)
    await sees(record, t('{n} tokens', { n: records[1].tokens }))
    assert.equal(await record.locator('pre').textContent(), records[1].text)

    await ui.getByRole('searchbox', { name: t('Try a prompt') }).fill('Where is the pager rota?')
    await sees(region(ui, t('Try a prompt')), 'The pager rota is in the wiki')
    assert.deepEqual((await project.get(`records?session=${inSession}`)).records, records)

    await ui.getByRole('switch', { name: t('Memory in this session') }).uncheck()
    await sees(ui, t('Memory is off here, so the model would be shown nothing'))
    await sees(ui, t('Memory was switched off'))
    assert.equal((await project.prompt(inSession, 'Where is the pager rota?')).text, '')
    await hasNoMarkup(ui)
  },

  async 'each thing in Review is decided with one click'({ project, open, t }) {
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
    await go(ui, t('Review'))
    await becomes(() => ui.locator('nav .count').textContent(), '3')

    await click(region(ui, t('Possible conflicts')).locator('.box', { hasText: '120' }), t('Keep this one'))
    await becomes(field(project, earlier, 'status'), 'superseded')
    await sees(ui, long)
    await hasNoMarkup(ui)
    await click(ui, t('Approve'))
    await becomes(field(project, rule, 'level'), 'rules')
    await click(region(ui, t('Files have changed')), t('Confirm'))
    await becomes(field(project, citing, 'changed_files'), undefined)
    await click(region(ui, t('About to fade')), t('Confirm'))
    await sees(ui, t('Nothing waits for you'))

    assert.equal(await field(project, repeats[0], 'status')(), 'superseded')
    await click(region(ui, t('Selections and dreams')), t('Undo'))
    await becomes(field(project, repeats[0], 'status'), 'active')
  },

  async 'Overview plots, imports, exports, backs up and verifies'({ project, open, t }) {
    await project.import([{ content: 'An old note.', created_at: daysAgo(10) }, { content: MARKUP }])
    const { record } = await project.prompt(`overview-${Date.now()}`, '数据库每天备份吗')
    const ui = await open()
    await go(ui, t('Overview'))
    await region(ui, t('Growth')).getByRole('img', { name: new RegExp(`${t('Notes')} 2$`) }).waitFor()
    await region(ui, t('Tokens shown')).getByRole('img', { name: `${t('First prompt')} ${record.tokens} ` }).waitFor()

    await ui.locator('input[type=file]').setInputFiles({ name: 'notes.jsonl', mimeType: 'text/plain', buffer: Buffer.from('\uFEFF{"content":"导入的笔记"}\r\n') })
    await sees(ui, t('{n} memory will be added.', { n: 1 }))
    assert.equal((await project.get('memories')).total, 2, 'the preview adds nothing')
    await click(ui, t('Import'))
    await region(ui, t('Growth')).getByRole('img', { name: new RegExp(`${t('Notes')} 3$`) }).waitFor()
    await sees(region(ui, t('Audit log')), '导入的笔记')

    const [download] = await Promise.all([ui.page().waitForEvent('download'), ui.getByRole('link', { name: t('Export as JSON Lines') }).click()])
    assert.ok(readFileSync(await download.path(), 'utf8').trim().split('\n').some(line => JSON.parse(line).content === MARKUP))
    await region(ui, t('Found on this machine')).getByRole('button', { name: t('Look again') }).waitFor()
    await click(ui, t('Back up now'))
    await sees(region(ui, t('Backups')), t('By hand'))
    await click(ui, t('Verify the log'))
    await sees(ui, t('The log is intact'))
    await hasNoMarkup(ui)
  },

  async 'a setting is saved as soon as it is changed'({ project, open, t }) {
    const before = (await project.get('settings')).settings
    const ui = await open()
    await go(ui, t('Settings'))
    await ui.getByLabel(t('Half-life in days')).fill('7.5')
    await ui.getByRole('switch', { name: t('Dream at night') }).setChecked(!before.dream.enabled)
    const changed = { ...before, halfLifeDays: 7.5, dream: { ...before.dream, enabled: !before.dream.enabled } }
    const known = ({ halfLifeDays, dream, recallLimit }) => ({ halfLifeDays, dream, recallLimit })
    await becomes(async () => known((await project.get('settings')).settings), known(changed))
    await project.call('PATCH', 'settings', known(before))
  },

  async 'the keyboard is enough'({ project, open, t }) {
    const id = await project.remember('Fonts are self-hosted.')
    await project.remember('Logs are kept for a week.')
    const ui = await open()
    const { keyboard } = ui.page()
    await lists(ui, 'Logs are kept for a week.', 'Fonts are self-hosted.')
    await ui.getByRole('link', { name: t('Memories') }).focus()
    for (const key of ['j', 'ArrowDown', 'p']) await keyboard.press(key)
    await sees(row(ui, 'Fonts'), t('Pinned'))
    await keyboard.press('Enter')
    await region(ui, t('Source')).waitFor()
    await keyboard.press('Escape')
    await region(ui, t('Source')).waitFor({ state: 'hidden' })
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
    await sees(ui, t('Nothing waits for you'))
  },
}
