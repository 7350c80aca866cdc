import assert from 'node:assert/strict'
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'

test('the core is looked for in the config, the environment, the package and the PATH', async t => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bowhead-binary-')))
  t.after(() => rmSync(root, { recursive: true }))
  const modules = join(root, 'node_modules')
  cpSync(new URL('../../plugin', import.meta.url), join(modules, 'dsh-bowhead'), { recursive: true })
  const { findBinary } = await import(pathToFileURL(join(modules, 'dsh-bowhead/binary.js')))

  delete process.env.BOWHEAD_BIN
  assert.equal(findBinary(), 'bowhead')

  const binary = join(modules, 'dsh-bowhead/bin/bowhead')
  mkdirSync(join(binary, '..'))
  writeFileSync(binary, '', { mode: 0o644 })
  assert.equal(findBinary(), binary)
  assert.equal(statSync(binary).mode & 0o777, 0o755, 'a lost mode is repaired')

  process.env.BOWHEAD_BIN = '/from/environment'
  assert.equal(findBinary(), '/from/environment')
  assert.equal(findBinary('/from/config'), '/from/config')
})
