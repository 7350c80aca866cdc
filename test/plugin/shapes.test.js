import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { Outbox } from '../../plugin/capture.js'
import { fakeHost, fakeSession, shapes } from './fakes.js'

async function captured(session) {
  const requests = []
  const core = { call: async (_, params) => requests.push(params) && { stored: params.turns.length, position: 0 } }
  await new Outbox(core, session).send()
  return { requests, turns: requests.flatMap(request => request.turns) }
}

for (const [version, shape] of Object.entries(shapes)) {
  describe(`a host shaped like DSH ${version}`, () => {
    test('accepts a block, and its log says which blocks are in view', async t => {
      const host = fakeHost(t, { shape })
      const [, block] = await host.step('first')
      const source = shape.version >= 4 ? { kind: 'plugin:bowhead' } : { kind: 'plugin', plugin: 'bowhead' }
      assert.deepEqual(block.source, { ...source, form: 'recall' })

      const kept = host.session.answer('an answer')
      await host.step('second')
      assert.deepEqual(host.calls('context')[1].params.view, { records: ['r1'], compaction: 0, first_position: 0 })

      assert.deepEqual(await host.step(), [], 'a tool step asks for nothing')
      const compaction = host.session.compact(2)
      assert.deepEqual(await host.step('', 1), [], 'a turn with no input is not revived')
      assert.equal((await host.step()).length, 1, 'the step after a compaction gets a block')
      assert.deepEqual(await host.step(), [], 'but only that step')
      assert.deepEqual(host.calls('context')[2].params.view, { records: ['r1'], compaction, first_position: kept.seq })
    })

    test('yields what the user and the assistant said, with the calls and their errors', async () => {
      const session = fakeSession(shape)
      session.say('fix the build')
      session.say('instructions from another plugin', { kind: 'plugin:other' })
      session.answer('Looking.')
      session.useTool('bash', { command: 'make' }, 'bulk\nbulk\ncc failed\nmake: stop\n[exit code: 2]')
      session.answer('')
      session.useTool('read', { path: 'x.c' }, 'no such file', true)
      session.useTool('read', { path: 'y.c' }, 'int main;')
      session.useToolFromCode('grep', { pattern: 'main' })
      session.compact(2)
      session.answer('Fixed.')
      session.end()

      const { turns } = await captured(session)
      assert.deepEqual(turns.map(({ speaker, text }) => `${speaker}: ${text}`), ['user: fix the build', 'assistant: Looking.', 'assistant: Fixed.'])
      assert.deepEqual(turns[1].tools.map(({ name, error }) => [name, error]), [
        ['bash', 'cc failed\nmake: stop\n[exit code: 2]'], ['read', 'no such file'], ['read', undefined], ['grep', undefined],
      ])
    })

    test("yields neither a fork's copied events nor a subagent's task", async () => {
      const fork = fakeSession(shape, { parentSession: 'p', copied: 1 })
      fork.say('copied')
      fork.say('new')
      assert.deepEqual((await captured(fork)).turns.map(turn => turn.text), ['new'])

      const subagent = fakeSession(shape, { parentSession: 'p', origin: 'subagent' })
      subagent.say('a task that a model wrote')
      assert.deepEqual((await captured(subagent)).turns, [])
    })
  })
}

test('a huge session goes to the core in requests under its limit, with no end of turn from history', async () => {
  const session = fakeSession(shapes['0.1.0'])
  for (let i = 0; i < 4; i++) {
    session.say('\u0001'.repeat(4 << 20))
    session.answer('Writing.')
    session.useTool('write', { path: 'big.txt', content: 'a line\n'.repeat(1 << 20) }, 'done')
    session.end()
  }
  const { requests, turns } = await captured(session)
  assert.equal(turns.length, 8)
  assert.equal(JSON.parse(turns[1].tools[0].arguments).path, 'big.txt')
  for (const request of requests) {
    assert.ok(JSON.stringify(request).length < 16 << 20)
    assert.equal(request.end, undefined)
  }
})
