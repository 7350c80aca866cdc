// Logs that the real DSH cannot be made to write here.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { describeCall } from '../../plugin/calls.js'
import { Outbox } from '../../plugin/outbox.js'
import { fakeSession } from './fakes.js'

async function captured(session) {
  const requests = []
  const core = { call: async (_, params) => requests.push(params) && { stored: params.turns.length, position: 0 } }
  await new Outbox(core, session).send()
  return { requests, turns: requests.flatMap(request => request.turns) }
}

const callOf = (name, args, text, isError) => describeCall(name, args, { isError, content: [{ type: 'text', text }] }, '/work').call

test("a guest's words and the host's notices are not the user's", async () => {
  const session = fakeSession()
  session.say('From a guest.', { kind: 'user', principal: { kind: 'share', id: 'g1' } })
  session.say('From a plugin.', { kind: 'plugin:other' })
  session.say('Reference attachments for the goal objective.')
  session.say('From the owner.')
  assert.deepEqual((await captured(session)).turns.map(turn => turn.text), ['From the owner.'])
})

test('positions rise while the clock stands still or goes back', async () => {
  const session = fakeSession()
  for (const jump of [0, -1000, -3_600_000, 7_200_000]) {
    session.clock += jump
    session.say('Hello.')
  }
  const start = 1_700_000_001_000
  assert.deepEqual((await captured(session)).turns.map(turn => turn.position), [start, start + 1, start + 2, session.clock])
})

test("each of the shells' ways to end is read as a pass, a failure or neither", () => {
  for (const [output, failed] of [
    ['ok', false],
    ['ok\n[Command finished with exit code 0]', false],
    ['[exit code: 1]\nis what the log says', false],
    ['no\n[exit code: -1073741819]', true],
    ['[Command finished with exit code 10]', true],
    ['no\n[timed out after 100ms]\n[killed by signal: SIGTERM]', true],
    ['no\n[shell exited: code 3]\nThe persistent bash shell was reset; the next call starts afresh.', true],
    ['Your command timed out after 5 seconds or experienced an OOM error. Below is partial output:', true],
    ['started background job bash-1', undefined],
    ['so far\n[still running after 100ms; moved to background job bash-1]\nThe command keeps running.', undefined],
    ['so far\n[stopped: by the user]\n[killed by signal: SIGTERM]', undefined],
  ]) {
    for (const shell of ['bash', 'pwsh']) assert.equal(callOf(shell, { command: 'make' }, output)?.failed, failed, output)
  }
})

test("both of DSH's readers give the lines as they are in the file", () => {
  const lines = '1: a line that looks numbered\n\n\tindented'
  const read = '<path>/work/a.txt</path>\n<type>file</type>\n<content>\n9: 1: a line that looks numbered\n10: \n11: \tindented\n\n(End of file - total 11 lines)\n</content>'
  const viewed = "Here's the content of /work/a.txt with line numbers:\n     9  1: a line that looks numbered\n    10  \n    11  \tindented\n"
  const expected = { kind: 'read', path: '/work/a.txt', text: lines, folder: '/work' }
  assert.deepEqual(callOf('read', { file_path: 'a.txt' }, read), expected)
  assert.deepEqual(callOf('str_replace_editor', { command: 'view', path: '/work/a.txt' }, viewed), expected)
})

test('a call that the host refused, or whose arguments are nonsense, is no call', () => {
  assert.equal(callOf('bash', { command: 'make' }, 'Error: approval denied', true), undefined)
  assert.equal(callOf('edit', { file_path: 'a.c', new_string: 'x' }, 'Error: not found', true), undefined)
  for (const args of ['{', 'null', '7', undefined, { file_path: 7, command: {} }]) {
    for (const name of ['bash', 'read', 'write', 'str_replace_editor']) assert.equal(callOf(name, args, 'ok'), undefined)
  }
})

test('a huge session goes to the core in requests under its limit, with no end of turn from history', async () => {
  const session = fakeSession()
  const wide = '\u0001'.repeat(1 << 20)
  for (let i = 0; i < 2; i++) {
    session.say(wide)
    session.answer(wide)
    session.useTool('write', { file_path: 'big.txt', content: 'a line\n'.repeat(1 << 20) }, 'done')
    for (let j = 0; j < 45; j++) session.useTool('bash', { command: wide.slice(-70_000) }, `the cause\n${wide.slice(-70_000)}\nthe summary\n[exit code: 1]`)
    session.end()
  }
  const { requests, turns } = await captured(session)
  assert.equal(turns.filter(turn => turn.text).length, 4)
  assert.equal(JSON.parse(turns.find(turn => turn.tools).tools[0].arguments).file_path, 'big.txt')
  const calls = turns.flatMap(turn => turn.calls ?? [])
  assert.equal(calls.length, 92)
  assert.equal(calls[1].text, 'the cause\nthe summary\n[exit code: 1]')
  for (const request of requests) {
    assert.ok(JSON.stringify(request).length < 16 << 20)
    assert.equal(request.end, undefined)
  }
})
