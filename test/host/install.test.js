// Each way to install. The kit keeps pnpm offline, so none of them may need a registry.
import assert from 'node:assert/strict'
import { appendFileSync, chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Host, bowheadBin, codeword, dshBin, repository } from './kit/host.js'
import { remember } from './kit/model.js'

let host, project
const word = codeword()
const question = 'Which host serves the docs?'
before(async () => {
  host = await Host.create()
  project = host.project()
})
after(() => host.close())

const inProfile = (profile, ...path) => join(host.env.DSH_HOME, 'profiles', profile, ...path)
const tarballs = profile => readdirSync(inProfile(profile)).filter(name => name.endsWith('.tgz'))

async function assertRecalls() {
  host.configure({ waitMs: 20_000 })
  const { requests, stderr } = await host.headless(project, question)
  assert.ok(requests[0].blocks.join('\n').includes(word), stderr)
}

test('after "bowhead setup", what one headless run is told the next is shown', async () => {
  assert.match(await host.bowhead(project, 'setup'), /web[^]*headless/)
  host.configure({ waitMs: 20_000 })
  const answer = `Noted under ${codeword()}.`
  const { stdout, stderr } = await host.headless(project, 'Note this down.', remember(`The docs are served by the host ${word}.`), { text: answer })
  assert.deepEqual({ stdout, stderr }, { stdout: `${answer}\n`, stderr: '' })
  assert.equal((await host.stored(answer)).length, 1, 'the last words before the exit are kept')
  await assertRecalls()
})

test('running it again with another binary upgrades the plugin', async () => {
  const newer = join(host.root, 'newer-bowhead')
  copyFileSync(bowheadBin, newer)
  appendFileSync(newer, 'a later build')
  const [old] = tarballs('headless')
  await host.run(newer, ['setup', 'dsh', '--profile', 'headless'])
  assert.ok(readFileSync(inProfile('headless', 'node_modules/dsh-bowhead/bin/bowhead')).equals(readFileSync(newer)))
  assert.equal(tarballs('headless').length, 1)
  assert.notEqual(tarballs('headless')[0], old)
})

test('--remove takes the plugin out, and its sessions still open', async () => {
  const { session } = host.model.requests.findLast(request => request.kind === 'chat')
  await host.bowhead(project, 'setup', 'dsh', '--remove')
  for (const profile of ['web', 'headless']) {
    assert.deepEqual(tarballs(profile), [])
    assert.ok(!existsSync(inProfile(profile, 'node_modules/dsh-bowhead')))
  }
  assert.match(await host.bowhead(project, 'setup', 'dsh', '--remove'), /not installed/)

  const web = await host.web()
  const request = await web.prompt(session, 'Still there?')
  assert.ok(request.text.includes(word))
  assert.ok(!request.tools.some(tool => tool.name.startsWith('memory_')))
  await web.stop('SIGTERM')
})

test('a backfill captures what was said without the plugin, once, even if its folder is gone', async () => {
  const [gone, said] = [host.project(), codeword()]
  await host.headless(gone, `Said in a folder that is now deleted: ${said}`)
  rmSync(gone, { recursive: true })
  const backfill = async () => JSON.parse(await host.bowhead(project, 'backfill', '--json'))
  const before = host.model.requests.length
  assert.deepEqual(await backfill(), { sessions: 3, turns: 4, unreadable: [] })
  assert.equal((await host.stored(said)).length, 1)
  assert.match(await host.bowhead(project, 'recall', 'Still there?'), /Still there/)
  assert.equal((await backfill()).turns, 0)
  assert.equal(host.model.requests.length, before, 'no model is called')
})

test('DSH installs the packed tarball', async () => {
  const tarball = join(host.root, 'plugin.tgz')
  await host.bowhead(project, 'setup', 'dsh', '--pack', tarball)
  await host.dsh('plugin', '--profile', 'headless', 'add', tarball)
  await assertRecalls()
  await host.dsh('plugin', '--profile', 'headless', 'remove', 'dsh-bowhead')
})

test('DSH installs plugin/ from a Git URL, which uses the bowhead on the PATH', async () => {
  const clone = host.project('bowhead')
  cpSync(join(repository, 'plugin'), join(clone, 'plugin'), { recursive: true })
  await host.run('git', ['add', '.'], clone)
  await host.run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'The plugin'], clone)
  const bin = join(host.root, 'bin')
  mkdirSync(bin)
  symlinkSync(bowheadBin, join(bin, 'bowhead'))
  host.env.PATH = bin + delimiter + host.env.PATH
  await host.dsh('plugin', '--profile', 'headless', 'add', `git+${pathToFileURL(clone)}#path:/plugin`)
  assert.ok(!existsSync(inProfile('headless', 'node_modules/dsh-bowhead/bin')))
  await assertRecalls()
})

test("setup says how to install into the desktop app's profile, and that way works", async () => {
  const setup = (...args) => host.start(bowheadBin, ['setup', ...args], project).done
  const advice = /quit the app, set DSH_BIN to the dsh inside it.*: bowhead setup dsh --profile desktop/
  assert.match((await setup('dsh', '--profile', 'desktop')).stderr, /open it once/)
  host.write('dsh/profiles/desktop/package.json', readFileSync(inProfile('web', 'package.json')))
  assert.match((await setup('dsh', '--profile', 'web')).stdout, advice)

  const refused = await setup('dsh', '--profile', 'desktop')
  assert.match(refused.stderr, advice)
  assert.deepEqual([refused.code, tarballs('desktop')], [1, []])

  host.env.DSH_BIN = join(host.root, 'no-dsh')
  assert.match((await setup()).stdout, advice)
  assert.match((await setup('dsh')).stderr, advice)

  // The app cannot be installed here. Its dsh is the usual one with this option.
  const cli = pathToFileURL(join(dirname(dshBin), 'node_modules/@deepseek-ai/dsh/lib/bin.js'))
  host.env.DSH_BIN = host.write('desktop-dsh.mjs', `#!/usr/bin/env node\nimport { runCli } from '${cli}'\nawait runCli({ manageDesktopProfile: true })`)
  chmodSync(host.env.DSH_BIN, 0o755)
  assert.doesNotMatch(await host.bowhead(project, 'setup', 'dsh', '--profile', 'desktop'), advice)
  assert.ok(existsSync(inProfile('desktop', 'node_modules/dsh-bowhead/bin/bowhead')))
})
