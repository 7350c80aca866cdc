// What the agent does in DSH, as against what it says. The tests share one host, each in its own project.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { Host, codeword, until } from './kit/host.js'
import { bash, call, extendsPrefix, never, remember, write } from './kit/model.js'

let host, web
before(async () => {
  host = await Host.create('web')
  web = await host.web()
})
after(() => host.close())

const count = (text, word) => text.split(word).length - 1
const retries = 'export const retryDelays = [250, 1000, 4000].map(addJitter)\nexport const giveUpAfterMilliseconds = 45_000\n'

/** A project whose ./check fails, with its cause far above the last lines, until db.conf is there. */
function failingProject() {
  const project = host.project()
  writeFileSync(join(project, 'check'), `[ -f db.conf ] && exit
    echo "Error: dial tcp 127.0.0.1:5432: connect: connection refused"; seq 100000 100400; echo FAIL; exit 1`)
  return project
}

async function stepsOf(session) {
  await web.status(session)
  return host.steps(session)
}

test('a trace holds the branch, files, commands and the telling part of a failure, and no code or bulk', async () => {
  const project = failingProject()
  execFileSync('git', ['-C', project, 'checkout', '--quiet', '-b', 'retries'])
  const session = await web.session(project)
  await web.prompt(session, 'Make the check pass.', bash('sh check'), write('db.conf', retries), bash('sh check'),
    call('edit', { file_path: 'db.conf', old_string: 'not in the file', new_string: 'x' }), { text: 'It passes.' })

  const steps = await stepsOf(session)
  assert.deepEqual(steps.map(({ file, command, failed }) => [file ?? command, Boolean(failed)]), [['sh check', true], ['db.conf', false], ['sh check', false]])
  assert.match(steps[0].error, /connection refused/)
  const stored = await host.bowhead(project, 'export')
  assert.match(stored, /sh check.{1,40}Error: dial tcp/)
  assert.doesNotMatch(stored, /retryDelays|100200/)
  const [{ agent, branch, anchors }] = await host.traces(session)
  assert.deepEqual([agent, branch, anchors.length], ['dsh', 'retries', 2])
})

test('a handover, the reason for lines that are read, and the fix of a known error reach the model', async () => {
  const [project, reason, fix, open] = [failingProject(), codeword(), codeword(), codeword()]
  const earlier = async (prompt, ...replies) => {
    const session = await web.session(project)
    await web.prompt(session, prompt, ...replies)
    await web.status(session)
  }
  await earlier('Add retries to the uploader.', write('retry.js', retries), { text: `The delays have jitter because the gateway ${reason} drops bursts.` })
  await earlier('Make the check pass.', bash('sh check'), write('db.conf', 'port = 5433'), bash('sh check'), { text: `The connection was refused because the database had moved to ${fix}, so I set its port in db.conf.` })
  rmSync(join(project, 'db.conf'))
  await earlier('Move the invoices to the new bucket.', { text: `Half of the invoices are moved. The folder ${open} is still to do.` })

  const session = await web.session(project)
  const { requests } = await web.turn(session, 'continue',
    bash('true'), call('read', { file_path: 'retry.js' }), bash('sh check'), call('read', { file_path: 'retry.js' }), bash('sh check'))
  const counts = word => requests.map(request => count(request.blocks.join(), word))
  assert.deepEqual(counts(open), [1, 1, 1, 1, 1, 1])
  assert.deepEqual(counts(reason), [0, 0, 1, 1, 1, 1])
  assert.deepEqual(counts(fix), [0, 0, 0, 1, 1, 1])
  assert.match((await web.command(session, '/memory why')).text, /prompt: continue[^]*read: retry.js[^]*wrote the lines[^]*failed: sh check[^]*same error/)
  assert.ok(requests.slice(1).every((request, i) => extendsPrefix(requests[i], request)))
})

test("the minimal preset's failures, and those in a program, keep their errors", async () => {
  const minimal = await web.session(failingProject(), { agentPreset: 'minimal' })
  await web.prompt(minimal, 'Run the check.', call('bash', { command: 'sh check' }), call('bash', { command: 'true' }))
  assert.deepEqual((await stepsOf(minimal)).map(step => /refused/.test(step.error)), [true, false])

  const program = await web.programming(failingProject())
  await web.prompt(program, 'Run the check.', call('run_code', { code: 'await tools.bash({ command: "sh check", description: "Check" })', description: 'Check' }))
  assert.match((await stepsOf(program))[0].error, /refused/)
})

test("a subagent's edits join the work that the user asked for", async () => {
  const session = await web.session(host.project())
  host.model.plan(undefined, [write('retry.js', retries)])
  await web.prompt(session, 'Have the retries written.', call('subagent', { description: 'Write', prompt: 'Write the retries.' }))
  await until('the edit', async () => (await host.steps(session)).some(step => step.file === 'retry.js'))
})

test("a session has DSH's title, and follows the user's renaming", async () => {
  const session = await web.session(host.project())
  const titled = title => until(title, async () => (await host.traces(session))[0]?.title === title)
  await web.prompt(session, 'Good morning.')
  await titled('Earlier work.')
  await web.rpc('session/rename', { sessionId: session, title: '重试 policy' })
  await titled('重试 policy')
})

test('a turn that the user stops, or in which DSH is killed, keeps what was done', async () => {
  const [stopped, killed] = [await web.session(host.project()), await web.session(host.project())]
  for (const session of [stopped, killed]) {
    await web.begin(session, 'Write the retries.', write('retry.js', retries), never)
    await until('the edit', async () => (await host.steps(session)).length > 0)
  }
  await web.rpc('session/cancel', { sessionId: stopped })
  await until("the stopped turn's tools", async () => (await host.stored('[write] retry.js')).some(turn => turn.session === stopped))

  await web.stop('SIGKILL')
  web = await host.web()
  await web.prompt(killed, 'Go on.')
  assert.deepEqual((await stepsOf(killed)).map(step => step.file), ['retry.js'])
  assert.equal((await host.stored('Write the retries.')).filter(turn => turn.session === killed).length, 1)
})

// Last, because it changes the shared host's settings.
test('exclude follows the agent into another folder and back, and the session keeps its project', async () => {
  const [project, client, other] = [host.project(), host.project('client'), host.project('other')]
  const [note, secret, elsewhere, back] = [codeword(), codeword(), codeword(), codeword()]
  host.write('bowhead/settings.toml', `exclude = [${JSON.stringify(client)}]`)
  await host.bowhead(project, 'remember', `The pager rota lives in ${note}.`)
  const goTo = cd => call('working_directory', { cd })
  const session = await web.session(project)

  await web.prompt(session, 'Look at the client.', call('bash', { command: `ls ${secret}`, workdir: client, description: 'Look' }),
    call('read', { file_path: join(client, secret) }), goTo(client), bash(`ls ${secret}`), { text: `I found ${secret}.` })
  const inside = await web.prompt(session, `Where is the pager rota? ${secret}`, remember(secret))
  assert.equal(count(inside.text, note), 0)
  assert.match(inside.toolResults.at(-1), /^Error: .*excluded/)
  assert.match(await web.status(session), /Memory is off.*excluded/)

  const { sessionId: fork } = await web.rpc('session/fork', { sessionId: session })
  await web.prompt(fork, `Said in a fork: ${secret}`)
  await web.stop('SIGTERM')
  web = await host.web()
  await web.prompt(session, `Said after a restart: ${secret}`, goTo(other), { text: `I have left ${secret}.` })
  await web.prompt(session, `Go back from ${elsewhere}.`, goTo(project))
  assert.equal(count((await web.prompt(session, `Where is the pager rota? ${back}`)).text, note), 1)
  await web.status(session)

  assert.ok(!(await host.bowhead(project, 'export')).includes(secret))
  for (const word of [elsewhere, back]) assert.ok((await host.bowhead(project, 'recall', word)).includes(word))

  host.env.BOWHEAD_HOME = join(host.root, 'second')
  host.write('second/settings.toml', `exclude = [${JSON.stringify(client)}]`)
  await host.bowhead(project, 'backfill')
  const backfilled = await host.bowhead(project, 'export')
  assert.ok(backfilled.includes(back) && !backfilled.includes(secret))
  assert.doesNotMatch(backfilled, /"branch":"/, 'a log does not say which branch it was on')
})
