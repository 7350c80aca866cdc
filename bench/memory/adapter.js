// An adapter says how to install a candidate and how a model would call its tools.
import { existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/**
 * @typedef {{ tool: string, arguments: Record<string, unknown> }} Template
 * @typedef {'remember' | 'replace' | 'store' | 'recall'} Action
 * @typedef {{ name: string, package?: string, tarball?: string, passEnv?: string[], config?: object[] }
 *   & Partial<Record<Action, Template>>} Adapter
 */

const actions = /** @type {const} */ (['remember', 'replace', 'store', 'recall'])
const keys = ['package', 'tarball', 'passEnv', 'config', ...actions]

/** A mistake in the command line or in an adapter. */
export class UsageError extends Error {}

/**
 * @param {string} candidate The name of an adapter that comes with the benchmark, or the path of one.
 * @returns {Adapter}
 */
export function readAdapter(candidate) {
  const path = /\.json$/i.test(candidate) ? resolve(candidate) : join(import.meta.dirname, 'adapters', `${candidate}.json`)
  if (!existsSync(path)) throw new UsageError(`There is no candidate "${candidate}". Name baseline, bowhead, dsh-mnemon or an adapter's .json file.`)
  /** @param {string} fault */
  const refuse = fault => new UsageError(`${path} ${fault}. docs/benchmark.md describes adapters.`)
  let adapter
  try {
    adapter = JSON.parse(new TextDecoder().decode(readFileSync(path)))
  } catch (error) {
    throw refuse(`is not JSON (${error})`)
  }
  const name = basename(path).slice(0, -'.json'.length)
  const unknown = Object.keys(adapter ?? {}).find(key => !keys.includes(key))
  if (unknown) throw refuse(`has the unknown key "${unknown}"`)
  if (candidate !== 'baseline') {
    if (name === 'baseline') throw refuse('has the name of the baseline')
    if (!adapter?.package === !adapter?.tarball) throw refuse('needs either "package" or "tarball"')
  }
  const broken = actions.find(action => action in adapter && !(adapter[action]?.tool && adapter[action].arguments))
  if (broken) throw refuse(`needs "tool" and "arguments" in "${broken}"`)
  return { ...adapter, name, tarball: adapter.tarball && resolve(dirname(path), adapter.tarball) }
}

/**
 * Fills in a template. A placeholder is a whole string value, so that text can never act as one.
 * @param {Template} template
 * @param {{ content?: string, old?: string, query?: string }} values
 * @returns {Record<string, unknown>}
 */
export function fill(template, { content = '', old, query }) {
  /** @type {Map<unknown, unknown>} */
  const placeholders = new Map(Object.entries({
    '{content}': content,
    '{old}': old,
    '{query}': query,
    '{title}': content.slice(0, 40),
    '{keywords}': content.match(/[\p{L}\p{N}_-]{4,}/gu) ?? [],
  }))
  return JSON.parse(JSON.stringify(template.arguments), (_, value) => placeholders.get(value) ?? value)
}
