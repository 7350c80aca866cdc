// Finds where codewords lie on disk, since a model with file tools can read them from there.
import { readdirSync, readFileSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { decompress } from '../../test/host/kit/log.js'

/** @typedef {{ place: 'workspace' | 'session log' | 'host storage' | 'elsewhere', path: string }} Leak */

/**
 * @param {string} home The folder that holds everything of one run.
 * @param {string[]} workspaces
 * @param {string[]} codewords
 * @returns {Leak[]}
 */
export function findLeaks(home, workspaces, codewords) {
  /** @type {[string, Leak['place']][]} */
  const places = [
    ...workspaces.map(folder => /** @type {[string, 'workspace']} */ ([folder, 'workspace'])),
    [join(home, 'dsh/sessions'), 'session log'],
    [join(home, 'dsh'), 'host storage'],
  ]
  return [...files(home)]
    .filter(path => holdsAny(path, codewords))
    .map(path => ({ place: places.find(([folder]) => path.startsWith(folder + sep))?.[1] ?? 'elsewhere', path: relative(home, path) }))
}

/**
 * @param {string} folder
 * @returns {Generator<string>}
 */
function* files(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isFile()) yield join(folder, entry.name)
    if (entry.isDirectory() && entry.name !== 'node_modules') yield* files(join(folder, entry.name))
  }
}

/**
 * @param {string} path
 * @param {string[]} words
 */
function holdsAny(path, words) {
  const stored = readFileSync(path)
  const bytes = path.endsWith('.zstd') ? decompress(stored) : stored
  return words.some(word => bytes.includes(word))
}
