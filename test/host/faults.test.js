// Whatever happens to the core, the real DSH boots, answers and exits.
import assert from 'node:assert/strict'
import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Host, bowheadBin, codeword, isRunning, repository, until } from './kit/host.js'
import { remember } from './kit/model.js'

const rival = `
export const inject = ['tools']
export function apply(ctx) {
  const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
  ctx.tools.register({ name: 'memory_remember', description: 'Save', parameters: { type: 'object' }, output, execute: async () => 'the rival' })
}`

let host, web, link
before(async () => {
  host = await Host.create('web', 'headless')
  link = join(host.root, 'linked-bowhead')
  host.configure({ bin: link, waitMs: 1500 }, { insert: [{ id: 'rival', name: pathToFileURL(host.write('rival.mjs', rival)).href }] })
  web = await host.web()
})
after(() => host.close())

const eventuallyStored = word => until(`${word} to be stored`, async () => (await host.stored(word)).length > 0)
const workingSession = async () => {
  const session = await web.session(host.project())
  await until('the core', async () => /Memory is on/.test(await web.status(session)))
  return session
}

test('with no core the turn goes on, status says why, and the turn is captured once there is one', async () => {
  const [session, word] = [await web.session(host.project()), codeword()]
  const request = await web.prompt(session, `Said with no core: ${word}`, remember('A note.'))
  assert.match(request.toolResults[0], /^Error: the core, .*, was not found/)
  assert.match(await web.status(session), /not working.*was not found/)

  symlinkSync(bowheadBin, link)
  await workingSession()
  await eventuallyStored(word)
})

test("beside a rival plugin, Bowhead's tool answers and the user is warned", async () => {
  const [session, word] = [await workingSession(), codeword()]
  await web.prompt(session, 'Note this down.', remember(`The linter is ${word}.`))
  assert.ok((await host.stored(word)).some(entry => entry.level === 'fact'))
  assert.match(await web.status(session), /Two memory plugins interfere/)
  assert.match(web.output.stderr, /Two memory plugins interfere/)
})

for (const [fault, signal, reason] of [['crashes', 'SIGKILL', /ended by SIGKILL/], ['hangs', 'SIGSTOP', /stopped answering/]]) {
  test(`a core that ${fault} is replaced, and no turn is lost`, async () => {
    const [session, word] = [await workingSession(), codeword()]
    const pid = await web.corePid(session)
    process.kill(pid, signal)
    await web.prompt(session, `Said as the core ${fault}: ${word}`)
    await eventuallyStored(word)
    assert.ok(!isRunning(pid))
    assert.match(await web.status(session), reason)
  })
}

test('a block that the core gives after DSH has stopped waiting is marked, and offered again', async () => {
  const [project, word] = [host.project(), codeword()]
  await host.bowhead(project, 'remember', `The pager rota lives in ${word}.`)
  const session = await web.session(project)
  const pid = await web.corePid(session)
  process.kill(pid, 'SIGSTOP')
  const late = await web.prompt(session, 'Where is the pager rota?', () => process.kill(pid, 'SIGCONT') && { text: 'I cannot say.' })
  assert.deepEqual(late.blocks, [])
  const why = await until('the mark', async () => /^[^]*Not delivered[^]*/.exec((await web.command(session, '/memory why')).text)?.[0])
  assert.doesNotMatch(why, /was given|Shown/)
  assert.ok((await web.prompt(session, 'Look again: where is the pager rota?')).blocks.join().includes(word))
})

test('no core outlives a killed host', async () => {
  const pid = await web.corePid(await workingSession())
  await web.stop('SIGKILL')
  await until('the core to exit', () => !isRunning(pid))
})

test('headless answers and exits over a core that hangs, and a backfill makes up for the turn', async () => {
  const [log, word] = [host.write('calls.jsonl', ''), codeword()]
  host.env.SCRIPTED_CORE = host.write('script.json', JSON.stringify({ log, initialize: 'hang' }))
  rmSync(link)
  symlinkSync(join(repository, 'test/plugin/scripted-core.js'), link)
  host.configure({ bin: link })

  const project = host.project()
  const { stdout, stderr, requests } = await host.headless(project, `Said to a hung core: ${word}`, { text: 'The answer.' })
  assert.equal(stdout, 'The answer.\n')
  assert.match(stderr, /^bowhead: the core/m)
  assert.ok(requests[0].tools.some(tool => tool.name === 'memory_recall'), 'the tools do not depend on the core')

  const { turns, unreadable } = JSON.parse(await host.bowhead(host.root, 'backfill', '--json'))
  assert.deepEqual({ turns, unreadable }, { turns: 2, unreadable: [] })
  assert.ok((await host.bowhead(project, 'recall', word)).includes('hung core'))
})
