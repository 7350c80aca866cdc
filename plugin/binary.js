import { chmodSync, existsSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

const executable = process.platform === 'win32' ? 'bowhead.exe' : 'bowhead'

/**
 * Finds the core: the configured path, BOWHEAD_BIN, the copy in this package, or else the bare
 * name, for PATH.
 * @param {string} [configured]
 * @returns {string}
 */
export function findBinary(configured) {
  const chosen = configured || process.env.BOWHEAD_BIN
  if (chosen) return chosen

  const shipped = fileURLToPath(new URL(`bin/${executable}`, import.meta.url))
  if (!existsSync(shipped)) return executable

  // Some ways of packing drop the mode, and DSH runs no install script that could restore it.
  if (process.platform !== 'win32' && (statSync(shipped).mode & 0o100) === 0) chmodSync(shipped, 0o755)
  return shipped
}
