// The page as the users of a team's server see it.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { becomes, click, go, lists, region, row, sees, sharedFlows } from './flows.js'
import { postgres } from './kit/postgres.js'
import { Project } from './kit/project.js'
import { bowheadBin } from './kit/server.js'
import { stage } from './kit/visit.js'
import { LANGUAGES } from './kit/words.js'

const { visit, ownServer } = stage()
let cluster
before(async () => (cluster = await postgres()))
after(() => cluster.close())

/** A server on PostgreSQL where ada, an operator, is the admin of "harbour", and bob is a user in no project. */
async function team() {
  const at = await ownServer({ BOWHEAD_EMBEDDING_MODEL: 'none', BOWHEAD_DATABASE_URL: await cluster.database() })
  const owner = new Project(at)
  const [ada, bob] = [await owner.post('users', { name: 'ada', operator: true }), await owner.post('users', { name: 'bob' })].map(({ secret }) => secret)
  const caller = encodeURIComponent(JSON.stringify({ place: { name: 'harbour', marks: ['name:harbour'] } }))
  const asAda = (method, path, body) => new Project({ ...at, token: ada }).call(method, path, body, { 'Bowhead-Caller': caller })
  for (const content of ['Rate limits are 60 requests a minute.', 'Rate limits are 120 requests a minute.']) await asAda('POST', 'memories', { content })
  return { at, ada, bob, asAda, harbour: (await asAda('GET', 'status')).project.id }
}

/** The page's server on a machine that is logged in to a team's. */
function loggedIn(at, token) {
  const env = { BOWHEAD_HOME: join(at.root, 'laptop') }
  execFileSync(bowheadBin, ['login', at.base, '--wait', '20s'], { input: token, env })
  return ownServer(env)
}

const buttons = ui => ui.locator('main').getByRole('button').evaluateAll(all => all.map(one => one.ariaLabel ?? one.textContent))
const item = (ui, card, name) => region(ui, card).getByRole('listitem').filter({ hasText: name })

// These share a server, where each has a user of its own.
let crowded
for (const [i, [name, flow]] of Object.entries(sharedFlows).entries()) {
  for (const lang of LANGUAGES) {
    test(`on a team's server, ${name} (${lang})`, async t => {
      const { at } = crowded ??= await team()
      const { secret } = await new Project(at).post('users', { name: `${lang}${i}` })
      await flow(await visit(t, { at: { ...at, token: secret }, lang }))
    })
  }
}

test('on a machine that is logged in, the page follows the team\'s server and refuses a stale edit', async t => {
  const { at, bob } = await team()
  const visited = await visit(t, { at: await loggedIn(at, bob) })
  await sharedFlows['a write during an open form is not overwritten, and the draft is kept'](visited)
  await sees(visited.page, 'Your role: Admin')
})

test('while the team\'s server is away, a logged-in machine says so, and that a saved note waits to be sent', async t => {
  const { at, bob } = await team()
  const { project, open, server } = await visit(t, { at: await loggedIn(at, bob), lang: 'zh', expected: [/status of 50[03]/] })
  const ui = await open()
  await sees(ui, '还没有任何记忆')
  await at.stop()
  await sees(ui.locator('.out-of-touch'), '团队服务器没有响应')
  await click(ui.locator('.toolbar'), '新建笔记')
  await ui.getByLabel('要记住的内容').fill('窑炉夜间冷却。')
  await click(ui, '保存')
  await sees(ui.locator('.toast'), '已保存在本机')
  await ui.getByRole('dialog').waitFor({ state: 'detached' })
  assert.match(await server.bowhead(project.dir, 'queue'), /窑炉夜间冷却/)
})

test('an admin adds a member, changes their role and removes them', async t => {
  const { at, ada, asAda } = await team()
  const { open } = await visit(t, { at, expected: [/status of 404/, /status of 400/] })
  const roles = async () => (await asAda('GET', 'members')).members.map(({ user, role }) => `${user} ${role}`)
  const ui = await open({ token: ada })
  await go(ui, 'Team')
  await region(ui, 'Members').getByRole('link', { name: 'harbour' }).click()
  await click(ui, 'Add a member')
  await ui.getByLabel('User name').fill('bobby')
  await click(ui, 'Add')
  await sees(ui, 'There is no user called bobby')
  await ui.getByLabel('User name').fill('Bob')
  await click(ui, 'Add')
  await becomes(roles, ['ada admin', 'bob writer'])
  assert.equal(await item(ui, 'Members', 'ada').locator('button, select').count(), 0, 'the only admin cannot step down')
  await ui.getByLabel('Role of bob').selectOption('reader')
  await sees(ui, 'The role of bob in harbour is now “Reader”.')
  await becomes(() => ui.locator('[aria-busy]').count(), 0)
  await click(ui, 'Remove')
  await sees(ui, 'bob is no longer a member of harbour.')
  assert.deepEqual(await roles(), ['ada admin'])
  await click(ui, 'Undo')
  await becomes(roles, ['ada admin', 'bob reader'])
  await go(ui, 'Overview')
  await sees(region(ui, 'Audit log'), 'bob, harbour, No longer a member')
  await sees(region(ui, 'Backups'), 'Bowhead makes no backups here')
})

test('whoever is taken out of the project in view is told so, and the page goes on with their other projects', async t => {
  const { at, bob, asAda, harbour } = await team()
  await asAda('PUT', 'members/bob', { role: 'admin' })
  const { page, open } = await visit(t, { at, expected: [/status of 404/] })
  const ui = await open({ token: bob }, `#/memories?project=${harbour}`)
  await row(ui, '120').getByRole('link').click()
  await click(ui, 'Edit')
  const places = ui.getByRole('dialog').getByRole('combobox', { name: 'Project', exact: true }).locator('option')
  assert.deepEqual(await places.allTextContents(), ['harbour'], "a teammate's note cannot be made global")
  await click(ui, 'Cancel')

  // The list fails first, and only then does the page learn why.
  const failed = ui.getByText('This could not be loaded').first().waitFor()
  await page.route('**/api/v1/projects?*', route => failed.then(() => route.continue()))
  await asAda('PUT', 'members/bob', { role: '' })
  await sees(ui.locator('.toast'), 'you are no longer a member of it')
  await sees(ui, 'Nothing is remembered yet')
  assert.equal(await ui.locator('header').getByLabel('Project').evaluate(picker => picker.selectedOptions[0].textContent), 'All projects')
})

test('an operator adds and disables a user, and creates and revokes a token', async t => {
  const { at, ada } = await team()
  const { open } = await visit(t, { at, expected: [/status of 400/] })
  const ui = await open({ token: ada }, '#/team')
  const signsIn = async token => (await fetch(`${at.base}api/v1/me`, { headers: { Authorization: `Bearer ${token}` } })).ok
  async function shownSecret() {
    const secret = await ui.getByRole('dialog', { name: 'The new token of cy' }).getByLabel('Token').inputValue()
    await click(ui, 'Close')
    return secret
  }
  await click(ui, 'Add a user')
  for (const [name, refusal] of [['c y', '“User name” takes up to 64 of'], ['bob', 'There is a user called bob already.']]) {
    await ui.getByLabel('User name').fill(name)
    await click(ui, 'Add')
    await sees(ui.getByRole('alert'), refusal)
  }
  await ui.getByLabel('User name').fill('cy')
  await click(ui, 'Add')
  const first = await shownSecret()
  await item(ui, 'Users', 'cy').getByRole('link', { name: 'Tokens' }).click()
  await click(region(ui, 'Tokens of cy'), 'Create a token')
  await ui.getByLabel('Label').fill('laptop')
  await click(ui.getByRole('dialog'), 'Create a token')
  const second = await shownSecret()
  await click(item(ui, 'Tokens of cy', 'laptop'), 'Revoke')
  await click(ui.getByRole('dialog'), 'Revoke')
  await sees(item(ui, 'Tokens of cy', 'laptop'), 'Revoked')
  assert.deepEqual([await signsIn(first), await signsIn(second)], [true, false])
  await click(item(ui, 'Users', 'cy'), 'Disable')
  await becomes(() => signsIn(first), false)
})

test('a reader sees their role and no button that would refuse, and a writer cannot erase a teammate\'s note', async t => {
  const { at, bob, asAda, harbour } = await team()
  await asAda('PUT', 'members/bob', { role: 'reader' })
  const { open } = await visit(t, { at })
  const ui = await open({ token: bob }, `#/memories?project=${harbour}`)
  await sees(ui, 'Your role: Reader')
  await lists(ui, 'Rate limits are 120 requests a minute.', 'Rate limits are 60 requests a minute.')
  await row(ui, '120').getByRole('link').click()
  await region(ui, 'Source').waitFor()
  assert.deepEqual(await buttons(ui), ['Close'])
  assert.equal(await ui.locator('.rows').getByRole('checkbox').count(), 0)
  for (const [view, sign, offered] of [['Review', 'Rate limits', []], ['Overview', 'Remembered', ['Import a file']], ['Team', 'No label', ['Leave', 'Revoke', 'Create a token']]]) {
    await go(ui, view)
    await sees(ui, sign)
    await becomes(() => buttons(ui), offered)
  }

  await asAda('PUT', 'members/bob', { role: 'writer' })
  await sees(ui, 'Your role: Writer')
  await go(ui, 'Memories')
  await row(ui, '120').getByRole('link').click()
  await region(ui, 'Source').waitFor()
  assert.deepEqual((await buttons(ui)).filter(name => ['Edit', 'Move to the trash', 'Erase'].includes(name)), ['Edit', 'Move to the trash'])
})

test('on PostgreSQL the page claims no backups, and offers an operator none of the server\'s files', async t => {
  const { at, ada } = await team()
  const { open } = await visit(t, { at, expected: [/status of 400/] })
  const ui = await open({ token: ada }, '#/overview')
  await sees(region(ui, 'Backups'), 'Bowhead makes no backups here')
  assert.doesNotMatch(await ui.locator('main').innerText(), /each day|Back up now|Found on this machine/)
})
