import { describeSession, eventsOf, inheritedCount, isSwitch } from './host.js'
import { CoreError } from './problems.js'
import { Transcript } from './transcript.js'

/** @import { Core } from './core.js' */
/** @import { Call, History, Item, SessionEvent, SessionLog, SessionRef } from './types.js' */

/** A request is filled to about this many characters of JSON. */
const batchSize = 1 << 20

/** The turns of one session that the core has not yet acknowledged. */
export class Outbox {
  #core
  #session
  #firstOwnSeq
  #transcript
  /** @type {Item[]} */
  #items = []
  /** @type {History | undefined} Goes with the first request. */
  #history
  /** @type {Promise<number> | undefined} */
  #sending

  /**
   * Starts with all that the log holds, so a turn that was missed is made up for when its session
   * resumes. The core skips what it has seen.
   * @param {Core} core
   * @param {SessionLog} log
   * @param {string} [top] For a subagent, the session in which the user speaks.
   */
  constructor(core, log, top) {
    this.#core = core
    this.#session = describeSession(log)
    const { cwd = process.cwd(), subagent, seed_length } = this.#session
    if (subagent && top) this.#session.parent = top
    this.#firstOwnSeq = inheritedCount(log)
    this.#transcript = new Transcript(cwd, seed_length, item => {
      // A model wrote a subagent's task, so only its calls count. They join the work that the user asked for.
      if (!subagent || item.turn?.calls) this.#items.push(item)
    })
    const events = eventsOf(log)
    for (const event of events) this.read(event)
    this.#history = historyOf(this.#items, events.findLast(isSwitch))
    // The end of a turn sets off model calls, which history must not.
    this.#items = this.#items.filter(item => item.turn && !subagent).map(item => ({ ...item, replayed: true }))
  }

  /** @returns {boolean} */
  get empty() {
    return this.#items.length === 0
  }

  /** @returns {SessionRef} The session, with the folder that the agent is in now. */
  get session() {
    return { ...this.#session, directory: this.#transcript.directory }
  }

  /** @returns {Call[]} */
  get latestCalls() {
    return this.#transcript.latestCalls
  }

  /** @param {SessionEvent} event */
  read(event) {
    if (event.seq >= this.#firstOwnSeq) this.#transcript.read(event)
    else this.#transcript.skim(event)
  }

  /**
   * Sends everything, in order. If it fails, what is left stays for the next try.
   * @returns {Promise<number>} How many turns were new to the core.
   */
  send() {
    if (this.empty) return Promise.resolve(0)
    this.#sending ??= this.#sendAll()
    return this.#sending
  }

  /** @returns {Promise<number>} */
  async #sendAll() {
    let stored = 0
    try {
      while (!this.empty) stored += await this.#sendBatch()
      return stored
    } finally {
      this.#sending = undefined
    }
  }

  /** @returns {Promise<number>} */
  async #sendBatch() {
    const batch = this.#nextBatch()
    const last = batch[batch.length - 1]
    let settled = last.position
    try {
      const session = { ...this.#session, directory: last.directory }
      const turns = batch.flatMap(item => item.turn ?? [])
      const request = { session, turns, end: last.end, replayed: last.replayed, history: this.#history }
      const { stored, position } = await this.#core.call('capture', request)
      settled = Math.max(settled, position)
      this.#history = undefined
      return stored
    } catch (error) {
      // Only what the core will never accept is given up.
      if (!(error instanceof CoreError && error.code === 'too_large')) settled = -1
      throw error
    } finally {
      this.#items = this.#items.filter(item => item.position > settled)
    }
  }

  /** @returns {Item[]} Items from one folder, of which only the last may be an end or a title. */
  #nextBatch() {
    const batch = []
    let size = 0
    const [{ directory, replayed }] = this.#items
    for (const item of this.#items) {
      if (item.directory !== directory || item.replayed !== replayed) break
      batch.push(item)
      size += JSON.stringify(item).length
      if (item.end || item.turn?.title || size >= batchSize) break
    }
    return batch
  }
}

/**
 * @param {Item[]} items
 * @param {SessionEvent | undefined} latestSwitch
 * @returns {History | undefined}
 */
function historyOf(items, latestSwitch) {
  const marks = items.flatMap(({ turn, position, seq }) => {
    return turn?.text || turn?.tools ? { number: seq, position, at: turn.at, speaker: turn.speaker } : []
  })
  if (marks.length === 0) return undefined
  return { marks, switched_at: latestSwitch && new Date(latestSwitch.time).toISOString() }
}
