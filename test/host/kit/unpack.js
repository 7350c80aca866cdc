// A DSH plugin that copies DSH's own files out of its single executable, into the folder that
// UNPACK_TO names. The executable cannot resume a log of an older format or open the workspace
// picker; the same files can, when Node runs them from disk.
import { chmodSync, cpSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/**
 * The executable's file system answers only the plainest calls, so cpSync is no use for it.
 * @param {string} from
 * @param {string} to
 */
function copy(from, to) {
  if (!statSync(from).isDirectory()) return writeFileSync(to, readFileSync(from))
  mkdirSync(to, { recursive: true })
  for (const name of readdirSync(from)) copy(join(from, name), join(to, name))
}

export function apply() {
  const to = process.env.UNPACK_TO
  copy('/snapshot/node', to)

  // The picker is packed only below the packages that use it, where DSH's loader does not look.
  const packages = join(to, 'node_modules/@deepseek-ai')
  const picker = 'dsh-host-directory-picker'
  cpSync(join(packages, `dsh/node_modules/@deepseek-ai/${picker}-browse/node_modules/@deepseek-ai`, picker), join(packages, picker), { recursive: true })

  const launcher = join(to, 'dsh.mjs')
  writeFileSync(launcher, "#!/usr/bin/env node\nimport './runtime-bootstrap.mjs'\n")
  chmodSync(launcher, 0o755)
  process.exit(0)
}
