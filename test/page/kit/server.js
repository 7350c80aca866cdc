// The real `bowhead serve` in a throwaway home. BOWHEAD_BIN defaults to what scripts/test builds.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'

const bowheadBin = resolve(process.env.BOWHEAD_BIN ?? join(import.meta.dirname, '../../../.tools/bin/bowhead'))

export async function serve(env = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bowhead-page-')))
  const child = spawn(bowheadBin, ['serve', '--json', '--listen', '127.0.0.1:0'], {
    cwd: root,
    env: { PATH: process.env.PATH, HOME: root, BOWHEAD_HOME: join(root, 'home'), BOWHEAD_MODELS: join(root, 'models'), ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
  const url = new URL(JSON.parse(line).url)
  return {
    root,
    base: `${url.origin}/`,
    token: url.searchParams.get('token'),
    async close() {
      child.kill()
      await exited
      rmSync(root, { recursive: true, force: true })
    },
  }
}
