import assert from 'node:assert/strict'
import { test } from 'node:test'
import { isRunning, until } from '../host/kit/host.js'
import { fakeHost, fakeSession, message } from './fakes.js'

const capturedTexts = calls => calls.flatMap(({ params }) => params.turns.map(turn => turn.text))
const untilUp = host => until('the core', async () => /^status/.test((await host.command('status')).text))

for (const [fault, options, reason] of [
  ['is missing', { config: { bin: '/no/such/bowhead' } }, /\/no\/such\/bowhead, was not found; run "bowhead setup dsh"/],
  ['cannot be run', { config: { bin: import.meta.filename } }, /cannot be run \(EACCES\)/],
  ['is named by a number', { config: { bin: 7 } }, /cannot be started/],
  ['crashes', { script: { context: 'crash' } }, /exited with status 3: the disk is on fire/],
  ['is another program', { script: { context: 'garbage' } }, /not JSON-RPC/],
  ['refuses', { script: { context: { error: { message: 'the store is damaged' } } } }, /the store is damaged/],
  ['is slow', { script: { context: { delayMs: 100_000 } }, config: { waitMs: 500 } }, /did not answer within 500 ms|not answering/],
]) {
  test(`when the core ${fault}, the prompt goes on alone and status says why`, async t => {
    const host = fakeHost(t, options)
    assert.deepEqual((await host.step('hello')).map(({ source }) => source.kind), ['user'])
    assert.match((await host.command('status')).text, reason)
  })
}

test('a core that hangs is killed and replaced, and gets the turns that it missed', async t => {
  const host = fakeHost(t, { script: { context: 'hang' }, config: { waitMs: 500 } })
  await untilUp(host)
  assert.equal((await host.step('said during the hang')).length, 1)
  host.rescript({})
  await assert.rejects(host.tool('memory_remember').execute({ content: 'x' }), /not answering/)

  await until('the turn', () => capturedTexts(host.calls('capture')).includes('said during the hang'))
  await until('the hung core to be gone', () => !isRunning(host.calls('context')[0].pid))
  assert.match((await host.command('status')).text, /stopped answering and was killed/)
})

test('a block that comes too late, or after the user has stopped the turn, is reported as undelivered', async t => {
  const slow = fakeHost(t, { script: { context: { delayMs: 1500 } }, config: { waitMs: 1000 } })
  await untilUp(slow)
  assert.equal((await slow.step('hello')).length, 1)
  assert.equal((await until('the report', () => slow.calls('undelivered')[0])).params.id, 'r1')

  const stopped = fakeHost(t)
  assert.equal((await stopped.step('hello')).length, 2)
  assert.equal((await stopped.step('hello', { signal: AbortSignal.abort() })).length, 1)
  await untilUp(stopped)
  assert.equal(stopped.calls('undelivered').length, 1)
})

test('a turn with no input is not revived by a block', async t => {
  const host = fakeHost(t)
  host.session.append('user/message', message('a summary', { kind: 'compact-checkpoint' }), { surfaceOp: { op: 'replace' } })
  host.session.surface.nodes.push(0)
  assert.deepEqual(await host.step(), [])
})

test('a slow call outlasts the wait while the core answers pings', async t => {
  const host = fakeHost(t, { script: { tool: { delayMs: 2500 } }, config: { waitMs: 1500 } })
  await untilUp(host)
  assert.deepEqual(await host.tool('memory_remember').execute({ content: 'x' }), { id: 'n1' })
})

test('a core that keeps crashing is not restarted for every call', async t => {
  const host = fakeHost(t, { script: { initialize: 'crash' } })
  for (let i = 0; i < 50; i++) await host.step('hello')
  assert.ok(host.calls('initialize').length < 10)
})

test('turns that a crash left unsent are sent as the host exits', async t => {
  const host = fakeHost(t, { script: { capture: 'crash' } })
  await host.step('the last words')
  host.session.answer('the last answer')
  host.session.end()
  await until('the crash', async () => /on fire/.test((await host.command('status')).text))
  host.rescript({})
  await host.dispose()

  const last = host.calls('capture').at(-1)
  assert.deepEqual(capturedTexts([last]), ['the last words', 'the last answer'])
  assert.equal(last.params.end.aborted, false)
  await until('the core to be gone', () => !isRunning(last.pid))
})

test("a tool runs only once the core has the user's prompt", async t => {
  const host = fakeHost(t, { script: { capture: { error: { message: 'the store is busy' } } } })
  await host.step('always use tabs')
  await assert.rejects(host.tool('memory_remember').execute({ content: 'Use tabs.' }), /busy/)
  assert.deepEqual(host.calls('tool'), [])
})

test('a request past the limit is refused without disturbing the core', async t => {
  const host = fakeHost(t)
  const remember = host.tool('memory_remember')
  await assert.rejects(remember.execute({ content: 'x'.repeat(17 << 20) }), /larger than 16 MiB/)
  await remember.execute({ content: 'x' })
  assert.equal(host.calls('initialize').length, 1)
})

test('a bad wait and an unknown subcommand are named', async t => {
  const host = fakeHost(t, { config: { waitMs: 'soon' } })
  assert.match((await host.command(' STATUS ')).text, /waitMs must be a number/)
  assert.deepEqual(await host.command('constructor'), { kind: 'error', text: 'Usage: /memory on | off | status | why [ID] | backfill' })
  assert.equal((await host.command('off now')).kind, 'error')
})

test('a backfill goes on past a session that cannot be read, and stops when the core cannot work', async t => {
  const stored = fakeSession()
  stored.say('Said long ago.')
  const sessionQuery = {
    listSessions: async () => ['torn', 'whole'].map(id => ({ header: { id } })),
    async readSession(id) {
      if (id === 'torn') throw new Error('the log is torn')
      return { session: stored.header, events: stored.snapshotEvents() }
    },
  }
  const working = await fakeHost(t, { services: { sessionQuery } }).command('backfill')
  assert.equal(working.text, 'Sessions read: 1. New turns: 1.\nCould not read torn: the log is torn')

  const refusal = { error: { message: 'the store is from a newer Bowhead' } }
  const broken = await fakeHost(t, { services: { sessionQuery }, script: { capture: refusal, status: refusal } }).command('backfill')
  assert.deepEqual(broken, { kind: 'error', text: refusal.error.message })
})
