// DSH on one machine and the team's server on another, each with its own home.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { Host, bowheadBin, codeword, until } from './kit/host.js'
import { remember } from './kit/model.js'

const host = await Host.create('headless')
after(() => host.close())

const home = name => ['--home', join(host.root, name)]

async function serve(address) {
  const server = host.start(bowheadBin, ['serve', ...home('server'), '--listen', address])
  return { ...server, address: await until('the server', () => /127\.0\.0\.1:\d+/.exec(server.output.stdout)?.[0]) }
}

test("a session is shown a teammate's note as theirs, and loses nothing while the server is away", async () => {
  const [project, rule, said, noted] = [host.project(), codeword(), codeword(), codeword()]
  const server = await serve('127.0.0.1:0')
  for (const [user, flags] of [['ada', home('ada')], ['bob', []]]) {
    const input = await host.bowhead(host.root, 'user', 'add', user, ...home('server'))
    execFileSync(bowheadBin, ['login', `http://${server.address}`, '--wait', '20s', ...flags], { input, env: host.env })
  }
  await host.bowhead(project, 'remember', '--level', 'rules', `Tag releases with ${rule}.`, ...home('ada'))
  const shared = JSON.parse(await host.bowhead(project, 'member', 'add', 'bob', '--json', ...home('ada')))
  await host.bowhead(project, 'project', 'join', shared.project.id)
  const { requests: [first] } = await host.headless(project, 'Say hello.')
  assert.match(first.blocks.join('\n'), new RegExp(`From teammates[^]*${rule}[^]*teammate ada`))

  server.child.kill('SIGKILL')
  await server.done
  const { requests } = await host.headless(project, `Look into ${said}.`, remember(`The cache is in ${noted}.`))
  assert.match(requests.at(-1).toolResults.join('\n'), /Queued/)

  await serve(server.address)
  assert.deepEqual((await host.stored(said)).map(entry => entry.level), ['turn'])
  assert.deepEqual((await host.stored(noted)).map(entry => [entry.author, entry.uses]), [['bob', undefined]])
})
