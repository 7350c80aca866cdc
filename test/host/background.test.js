// Selection, reflection and dreams, on the host's model and out of the chat's sight.
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { Host, codeword, until } from './kit/host.js'
import { bash, call, extendsPrefix, remember } from './kit/model.js'

let host, web
before(async () => {
  host = await Host.create('web', 'headless')
  // The tests of the night choose their own window.
  host.configure({ waitMs: 20_000, selectTurns: 2, reflectTurns: 3, dream: { enabled: false } })
  web = await host.web()
})
after(() => host.close())

const notes = async text => (await host.stored(text)).filter(({ level, status }) => level !== 'turn' && status === 'active')
const untilNote = text => until(`a note with ${text}`, async () => (await notes(text))[0])
const reports = async project => JSON.parse(await host.bowhead(project, 'dream', 'list', '--json')).reports

/** Has the model answer the side calls of one task that hold a word. `reply` gets a way to look up an id by its text. */
function onSideCall(task, word, reply) {
  host.model.onSideCall = async request => {
    if (!request.text.includes(task) || !request.text.includes(word)) return { text: '{}' }
    const { conversation = [], remembered = [] } = JSON.parse(request.text.match(/^\{"(?:conversation|remembered)".*$/m)[0])
    const result = await reply(text => [...remembered, ...conversation].find(item => item.text.includes(text)).id)
    return result.status ? result : { text: JSON.stringify(result) }
  }
}

test('selection keeps what a turn supports, in a call that leaves the chat and its cache alone', async () => {
  const [project, word, invented] = [host.project(), codeword(), codeword()]
  const fact = `The staging cluster is ${word}.`
  onSideCall('You select', word, id => ({ notes: [fact, `The staging cluster is ${invented}.`].map(content => ({ turn: id(word), content })) }))
  const session = await web.session(project)
  await web.prompt(session, fact)
  const earlier = await web.prompt(session, 'thanks')

  assert.equal((await untilNote(word)).writer, 'selection')
  assert.deepEqual(await notes(invented), [])
  const later = await web.prompt(session, 'ok')
  assert.ok(extendsPrefix(earlier, later))
  assert.ok(!later.text.includes('You select'))
  assert.match(await web.status(session), /Background: [1-9]\d* of 200000 tokens/)
  assert.ok((await web.ask(project, 'Which is the staging cluster?')).blocks.join().includes(word))
})

test('reflection draws a lesson from a long run of tool calls', async () => {
  const word = codeword()
  const lesson = `The script ${word} is not executable, so run it with sh.`
  onSideCall('You reflect', word, () => ({ notes: [{ quotes: ['Permission denied', 'It is not executable'], content: lesson }] }))
  await web.ask(host.project(), 'Run the script.', bash(`touch ${word}`), bash(`./${word}`), bash(`sh ${word}`), { text: 'It is not executable; sh works.' })
  const { level, writer } = await untilNote(lesson)
  assert.deepEqual([level, writer], ['lesson', 'reflection'])
})

const mergeBoth = id => ({ actions: [{ action: 'merge', notes: [id('nightly.'), id('Bazel')] }] })
const repeat = word => [remember(`Bundle ${word} is built nightly.`), remember(`Bundle ${word} is built nightly by Bazel.`)]

test('/dream and memory_dream consolidate the session, and a dream can be undone', async () => {
  for (const ask of [session => web.command(session, '/dream'), session => web.prompt(session, 'ok', call('memory_dream', {}))]) {
    const [project, word] = [host.project(), codeword()]
    onSideCall('You consolidate', word, mergeBoth)
    const session = await web.session(project)
    await web.prompt(session, 'ok', ...repeat(word))
    await ask(session)

    const report = await until('the dream', async () => (await reports(project)).find(({ state }) => state === 'done'))
    const [merged, ...others] = await notes(word)
    assert.deepEqual([merged.writer, merged.dream_at, others], ['dream', report.dream_at, []])
    await host.bowhead(project, 'dream', 'undo', report.id)
    assert.equal((await notes(word)).length, 2)
  }
})

test("a provider's refusal changes nothing, and shows in status", async () => {
  const word = codeword()
  onSideCall('You select', word, () => ({ status: 429, error: { message: 'slow down' } }))
  const session = await web.session(host.project())
  await web.prompt(session, `The staging cluster is ${word}.`)
  await web.prompt(session, 'thanks')
  await until('the problem', async () => /selection: the call to the model failed.*slow down/.test(await web.status(session)))
  assert.deepEqual(await notes(word), [])
})

test('headless runs alone drain the queue, night dream included, and print only their answer', async () => {
  await web.stop('SIGTERM')
  const [project, word, asked, bundle] = [host.project(), codeword(), codeword(), codeword()]
  const fact = `The staging cluster is ${word}.`
  const config = { waitMs: 20_000, selectTurns: 1, dream: { enabled: false } }
  host.configure(config)
  // The first run exits with its selection undone, whether or not it had begun the call.
  onSideCall('You select', word, () => new Promise(() => {}))
  await host.headless(project, `${fact} Remember that the bastion is ${asked}.`)
  assert.deepEqual([(await notes(word)).length, (await notes(asked)).length], [0, 1])

  onSideCall('You select', word, id => ({ notes: [{ turn: id(word), content: fact }] }))
  const second = await host.headless(project, 'ok', () => untilNote(word).then(() => repeat(bundle)[0]), repeat(bundle)[1], { text: 'The answer.' })
  assert.deepEqual([second.stdout.trim(), second.stderr], ['The answer.', ''])

  host.configure({ ...config, dream: { windowStart: 0, windowEnd: 24, idleMinutes: 0 } })
  onSideCall('You consolidate', bundle, mergeBoth)
  await host.headless(project, 'ok', () => until('the dream', async () => (await notes(bundle)).length === 1).then(() => ({ text: 'ok' })))
})
