// What a user gets, put to work in the real DSH from outside the checkout.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { copyFileSync, cpSync, globSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { codeword, Host, repository } from '../host/kit/host.js'
import { remember } from '../host/kit/model.js'

async function assertRemembers(host) {
  const [project, word] = [host.project(), codeword()]
  host.configure({ waitMs: 20_000 })
  await host.headless(project, 'Note this down.', remember(`The docs are served by the host ${word}.`))
  const { requests, stderr } = await host.headless(project, 'Which host serves the docs?')
  assert.ok(requests[0].blocks.join('\n').includes(word), stderr)
}

test('the release package remembers across sessions', async t => {
  const host = await Host.create()
  t.after(() => host.close())
  const built = globSync(join(repository, 'dist/dsh-bowhead_*.tgz'))
  assert.equal(built.length, 1, 'run scripts/release --this-platform first')
  const download = join(host.root, 'download.tgz')
  copyFileSync(built[0], download)

  const manifest = JSON.parse(execFileSync('tar', ['-xzOf', download, 'package/package.json']))
  assert.deepEqual([manifest.os, manifest.cpu], [[process.platform], [process.arch]])
  assert.ok(built[0].includes(`_${manifest.version}_`), 'the plugin and the binary have one version')
  await host.dsh('plugin', '--profile', 'headless', 'add', download)
  await assertRemembers(host)
})

test('a clone installs with the command in the README and remembers across sessions', async t => {
  const host = await Host.create()
  t.after(() => host.close())
  const origin = host.project('origin')
  for (const name of ['.gitattributes', '.gitignore', 'go.mod', 'go.sum', 'cmd', 'internal', 'plugin', 'scripts']) {
    cpSync(join(repository, name), join(origin, name), { recursive: true })
  }
  await host.run('git', ['add', '.'], origin)
  await host.run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Bowhead'], origin)
  await host.run('git', ['clone', pathToFileURL(origin).href, 'clone'])

  // The home is new, but Go's caches are the machine's, so that nothing is downloaded or built twice.
  const caches = JSON.parse(execFileSync('go', ['env', '-json', 'GOCACHE', 'GOMODCACHE']))
  Object.assign(host.env, caches, { GOPROXY: 'off' })
  const { stdout } = await host.run('scripts/install', [], join(host.root, 'clone'))
  assert.match(stdout, /Installed into DSH's headless profile/)
  await assertRemembers(host)
})
