// What differs in DSH 0.1.0, and then an upgrade of the same home to 0.2.1. The tests run in order.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { after, before, test } from 'node:test'
import { click } from '../page/flows.js'
import { launch } from '../page/kit/browser.js'
import { Host, bowheadBin, codeword, dshBin, oldDshBin } from './kit/host.js'
import { bash, call, extendsPrefix, remember, write } from './kit/model.js'

let host, web
before(async () => {
  host = await Host.createWith(oldDshBin, 'web')
  web = await host.web()
})
after(() => host.close())

/** DSH 0.1.0 numbers every piece of this, and 0.2.1 folds them into one event. */
const longAnswer = { text: 'Working on it. '.repeat(400) }
const count = (text, word) => text.split(word).length - 1
const prompts = async session => (await host.stored('')).filter(turn => turn.session === session && turn.speaker === 'user').map(turn => turn.content)

test('a note reaches the model once, in a fork too, and requests only grow', async () => {
  const [project, word] = [host.project(), codeword()]
  await web.ask(project, 'Note this down.', remember(`The load test runs on ${word}.`))
  const session = await web.session(project)
  const first = await web.prompt(session, 'Where does the load test run?')
  const second = await web.prompt(session, 'Say again where the load test runs.')
  const { sessionId: fork } = await web.rpc('session/fork', { sessionId: session })
  const forked = await web.prompt(fork, 'Remind me where the load test runs.')
  assert.deepEqual([first, second, forked].map(request => count(request.text, word)), [1, 1, 1])
  assert.ok(extendsPrefix(first, second))
  await web.status(fork)
  assert.deepEqual(await prompts(fork), ['Remind me where the load test runs.'])
})

test("the user's instruction outlasts a compaction", async () => {
  const [session, rule] = [await web.session(host.project()), `Do not edit anything under ${codeword()}.`]
  await web.prompt(session, rule, longAnswer)
  await web.prompt(session, 'go on')
  await web.command(session, '/compact')
  const { blocks, text } = await web.prompt(session, 'continue')
  assert.deepEqual([count(blocks.join(), rule), count(text, rule)], [1, 1])
})

test("each preset's edits and failures are traced", async () => {
  const project = host.project()
  const [usual, minimal, program] = [await web.session(project), await web.session(project, { agentPreset: 'minimal' }), await web.programming(project)]
  await web.prompt(usual, 'Work.', write('a.js', 'export const retryDelays = [250, 1000, 4000]\n'), bash('ls missing'))
  await web.prompt(minimal, 'Work.', call('str_replace_editor', { command: 'create', path: `${project}/b.js`, file_text: 'b\n' }), call('bash', { command: 'ls missing' }))
  await web.prompt(program, 'Work.', call('run_code', { code: 'await tools.bash({ command: "ls missing", description: "List" })', description: 'List' }))
  for (const [session, files] of [[usual, ['a.js']], [minimal, ['b.js']], [program, []]]) {
    await web.status(session)
    const steps = await host.steps(session)
    assert.match(steps.pop().error, /No such file/)
    assert.deepEqual(steps.map(step => step.file), files)
  }
})

test('the Memory page opens on the workspace', async t => {
  const [browser, workspace] = [await launch(), host.project()]
  t.after(() => browser.close())
  await web.rpc('workspace/create', { path: workspace })
  const page = await browser.newPage({ locale: 'en-GB' })
  await page.goto(web.address)
  for (const name of ['Continue', 'Settings', 'Memory']) await click(page, name)
  const frame = page.locator('iframe[title="Memory"]')
  await frame.contentFrame().locator('main').waitFor()
  assert.equal(new URL(await frame.getAttribute('src'), web.url).searchParams.get('dir'), workspace)
})

/** Captures a session's words as the plugin of protocol 1 did, by DSH's numbers. */
function captureByNumber(id, cwd) {
  const turns = web.events(id).flatMap(({ type, seq, time, data }) => {
    const speaker = type === 'assistant/message' ? 'assistant' : type === 'user/message' && data.source.kind === 'user' && 'user'
    return speaker ? { position: seq, speaker, text: (data.message ?? data).content[0].text, at: new Date(time) } : []
  })
  const calls = [['initialize', { protocol: 1 }], ['capture', { session: { id, cwd }, turns }]]
  const input = calls.map(([method, params], id) => `${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`).join('')
  return JSON.parse(execFileSync(bowheadBin, ['rpc'], { input, env: host.env, encoding: 'utf8' }).trim().split('\n').at(-1)).result.stored
}

test('after an upgrade of DSH every turn is there once, and none that was erased or said while memory was off', async () => {
  const [project, rule] = [host.project(), `Never touch ${codeword()}.`]
  const restart = async (dsh, plugin) => {
    await web.stop('SIGTERM')
    host.env.DSH_BIN = dsh
    host.configure({ waitMs: 20_000 }, { id: 'bowhead', disabled: !plugin })
    web = await host.web()
  }
  const timed = await web.session(project)
  await web.prompt(timed, rule, longAnswer)
  await web.prompt(timed, 'To be erased.')
  await web.command(timed, '/memory off')
  await web.prompt(timed, 'Said while off.')
  await web.command(timed, '/memory on')
  await host.bowhead(project, 'erase', '--yes', (await host.stored('To be erased.'))[0].id)

  await restart(oldDshBin, false)
  const numbered = await web.session(project)
  await web.prompt(numbered, 'Before the upgrade.', longAnswer)
  assert.equal(captureByNumber(numbered, project), 2)
  const mark = web.events(numbered).at(-1).seq

  await restart(dshBin, false)
  for (const session of [timed, numbered]) await web.prompt(session, 'Missed.')
  assert.ok(web.events(numbered).at(-1).seq < mark, 'DSH has renumbered the session')
  assert.equal(captureByNumber(numbered, project), 0)

  await restart(dshBin, true)
  await web.prompt(timed, 'After the upgrade.', longAnswer)
  assert.match((await web.command(timed, '/memory backfill')).text, /^Sessions read: \d+. New turns: 2.$/)
  await web.prompt(numbered, 'After the upgrade.')
  assert.match((await web.command(numbered, '/memory backfill')).text, /New turns: 0.$/)
  assert.deepEqual(await prompts(timed), [rule, 'Missed.', 'After the upgrade.'])
  assert.deepEqual(await prompts(numbered), ['Before the upgrade.', 'Missed.', 'After the upgrade.'])

  await web.prompt(timed, 'go on')
  await web.command(timed, '/compact')
  assert.equal(count((await web.prompt(timed, 'continue')).blocks.join(), rule), 1)
})
