// Runs one task once, and measures it.
import { extendsPrefix } from '../../test/host/kit/model.js'
import { findLeaks } from './leaks.js'
import { tasks } from './tasks.js'
import { NotTestable, Trial } from './trial.js'

/**
 * @typedef {object} Run
 * @property {string} candidate
 * @property {string} task
 * @property {'pass' | 'fail' | 'error' | 'not testable'} outcome
 * @property {string} [reason] Why there is no score.
 * @property {number} [score] The share of the task's questions that came out right.
 * @property {number} [seconds] The task alone, without installing and the first start.
 * @property {number} [messageTokens] The mean over the requests that carried a question, system prompt included.
 * @property {number} [toolTokens] Likewise, for the tools' schemas.
 * @property {{ kept: number, of: number }} [prefix] Requests that only appended to their session's previous one.
 * @property {import('./leaks.js').Leak[]} [leaks]
 */

/**
 * @param {import('./adapter.js').Adapter} adapter
 * @param {string} task
 * @param {{ packageStore: string, upstream?: import('./relay.js').Upstream }} options
 * @returns {Promise<Run>}
 */
export async function measure(adapter, task, { packageStore, upstream }) {
  const trial = await Trial.create(adapter, upstream)
  const run = { candidate: adapter.name, task }
  try {
    await trial.start(packageStore)
    const started = performance.now()
    const score = await tasks[task].run(trial)
    const seconds = (performance.now() - started) / 1000
    await trial.stop()
    return {
      ...run,
      outcome: score >= (tasks[task].passAt ?? 1) ? 'pass' : 'fail',
      score,
      seconds,
      messageTokens: meanTokens(trial.scored.map(request => request.messages)),
      toolTokens: meanTokens(trial.scored.map(request => request.tools)),
      prefix: prefixStability(trial.requests),
      leaks: findLeaks(trial.host.root, trial.workspaces, trial.codewords),
    }
  } catch (error) {
    return { ...run, outcome: error instanceof NotTestable ? 'not testable' : 'error', reason: /** @type {Error} */ (error).message.trim().slice(-1000) }
  } finally {
    await trial.host.close()
  }
}

/**
 * An estimate that needs no tokenizer: four bytes of UTF-8 to a token.
 * @param {unknown[]} values
 */
const meanTokens = values => Math.round(Buffer.byteLength(JSON.stringify(values)) / 4 / values.length)

/** @param {import('./trial.js').ModelRequest[]} requests */
function prefixStability(requests) {
  const last = new Map()
  const prefix = { kept: 0, of: 0 }
  for (const request of requests) {
    // A compaction rewrites the history whatever the plugin does.
    if (request.kind === 'compaction') last.clear()
    if (request.kind !== 'chat') continue
    if (last.has(request.session)) {
      prefix.of++
      prefix.kept += Number(extendsPrefix(last.get(request.session), request))
    }
    last.set(request.session, request)
  }
  return prefix
}
