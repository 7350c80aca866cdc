// The scripted model's summaries keep nothing, so whatever survives a compaction is Bowhead's doing.
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { Host, codeword } from './kit/host.js'
import { bash, remember } from './kit/model.js'

let host, web
before(async () => {
  host = await Host.create('web')
  // DSH keeps 65,536 tokens of the window free, so it compacts at about 32,000.
  host.configure({ waitMs: 20_000 }, { id: 'llm-deepseek', config: { maxTokens: 2000, models: [{ id: 'deepseek-flash', contextWindow: 100_000 }] } })
  web = await host.web()
})
after(() => host.close())

const longAnswer = { text: 'Working on it. '.repeat(400) }
const compactions = session => host.model.requests.filter(request => request.kind === 'compaction' && request.session === session)

/** Asserts that Bowhead gave the model this word, and that nothing else did. */
function assertOnlyInBlocks(request, word) {
  assert.ok(request.blocks.join('\n').includes(word), `no block holds ${word}:\n${request.blocks.join('\n')}`)
  assert.ok(!request.blocks.reduce((text, block) => text.replace(block, ''), request.text).includes(word), `${word} was never dropped`)
}

async function compact(session) {
  await web.prompt(session, 'go on', longAnswer)
  await web.prompt(session, 'go on')
  assert.equal((await web.command(session, '/compact')).kind, 'success')
}

test("the profile, the session's notes and the user's instructions outlast three compactions", async () => {
  const [project, name, note, rule, detail] = [host.project(), codeword(), codeword(), codeword(), codeword()]
  await host.bowhead(project, 'remember', '--level', 'user', `The user goes by ${name}.`)
  const session = await web.session(project)
  await web.prompt(session, `Rename the helpers. Do not edit anything under ${rule}.`, remember(`The helpers live in ${note}.`))
  await web.prompt(session, 'Which worker is flaky?', { text: `The flaky worker is ${detail}.` })

  for (let round = 1; round <= 3; round++) {
    await compact(session)
    const request = await web.prompt(session, 'continue')
    assert.equal(compactions(session).length, round)
    for (const word of [name, note, `Do not edit anything under ${rule}.`]) assertOnlyInBlocks(request, word)
  }
  assertOnlyInBlocks(await web.prompt(session, 'Which worker was the flaky one?'), detail)
})

test('the request after an automatic compaction in mid-turn carries the instruction, once', async () => {
  const [session, rule] = [await web.session(host.project()), codeword()]
  // DSH would first prune any output of more than 8,000 characters.
  const bulk = Array.from({ length: 16 }, (_, i) => bash(`seq ${100_000 + i} 101100`))
  const { requests } = await web.turn(session, `Scan the logs. Never delete the table ${rule}.`, ...bulk)

  const [compaction] = compactions(session)
  assert.ok(compaction)
  const order = request => host.model.requests.indexOf(request)
  for (const request of requests.filter(request => order(request) > order(compaction))) {
    assertOnlyInBlocks(request, `Never delete the table ${rule}.`)
    assert.equal(request.blocks.filter(block => block.includes(rule)).length, 1)
  }
})

test("the retry after the provider's overflow error carries the instruction", async () => {
  const [session, rule] = [await web.session(host.project()), codeword()]
  await web.prompt(session, `Update the parser. Never rename the class ${rule}.`, longAnswer)
  const overflow = { status: 400, error: { code: 'context_length_exceeded', message: 'maximum context length exceeded' } }
  assertOnlyInBlocks(await web.prompt(session, 'go on', overflow), rule)

  await web.stop('SIGTERM')
  web = await host.web()
  const resumed = await web.prompt(session, 'go on')
  assert.equal(resumed.blocks.filter(block => block.includes(rule)).length, 1, 'the session reopens, and is not told again')
})
