// The real `bowhead serve` in a throwaway home. BOWHEAD_BIN defaults to what scripts/test builds.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { promisify } from 'node:util'

export const bowheadBin = resolve(process.env.BOWHEAD_BIN ?? join(import.meta.dirname, '../../../.tools/bin/bowhead'))

export async function serve(variables = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'bowhead-page-')))
  const env = { PATH: process.env.PATH, HOME: root, BOWHEAD_HOME: join(root, 'home'), BOWHEAD_MODELS: join(root, 'models'), ...variables }
  const child = spawn(bowheadBin, ['serve', '--json', '--log-level', 'warn', '--listen', '127.0.0.1:0'], { cwd: root, env, stdio: ['ignore', 'pipe', 'inherit'] })
  const exited = once(child, 'exit')
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next()
  const url = new URL(JSON.parse(line).url)
  return {
    root,
    base: `${url.origin}/`,
    token: url.searchParams.get('token'),
    /** Runs the command on the same store, in a folder, and returns what it prints. */
    bowhead: async (cwd, ...args) => (await promisify(execFile)(bowheadBin, args, { cwd, env })).stdout,
    /** Ends the process, and keeps its files. */
    async stop() {
      child.kill()
      await exited
    },
    async close() {
      await this.stop()
      rmSync(root, { recursive: true, force: true })
    },
  }
}
