import { chmodSync, existsSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const executable = process.platform === 'win32' ? 'bowhead.exe' : 'bowhead'

/**
 * Finds the core: the configured path, BOWHEAD_BIN, the copy in this package, the package for
 * this platform, or else the bare name, for PATH.
 * @param {string} [configured]
 * @returns {string}
 */
export function findBinary(configured) {
  const chosen = configured || process.env.BOWHEAD_BIN
  if (chosen) return chosen

  const platformPackage = `dsh-bowhead-${process.platform}-${process.arch}`
  const moduleFolders = createRequire(import.meta.url).resolve.paths(platformPackage) ?? []
  const packages = [fileURLToPath(new URL('.', import.meta.url)), ...moduleFolders.map(folder => join(folder, platformPackage))]
  const shipped = packages.map(folder => join(folder, 'bin', executable)).find(path => existsSync(path))
  if (!shipped) return executable

  // Some ways of packing drop the mode, and DSH runs no install script that could restore it.
  if (process.platform !== 'win32' && (statSync(shipped).mode & 0o100) === 0) chmodSync(shipped, 0o755)
  return shipped
}
