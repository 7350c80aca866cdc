import { describeSession, eventsOf } from './host.js'
import { CoreError } from './problems.js'
import { Transcript } from './transcript.js'

/** @import { Core } from './core.js' */
/** @import { Problems } from './problems.js' */
/** @import { Session, SessionEvent, SessionLog, Turn, TurnEnd } from './types.js' */

/** A request is filled to about this many characters of JSON. */
const batchSize = 1 << 20
const retryMs = 1000

/** The turns of one session that the core has not yet acknowledged. */
export class Outbox {
  #core
  #session
  #seedLength
  /** @type {(Turn | TurnEnd)[]} */
  #items = []
  #transcript = new Transcript(item => this.#items.push(item))
  /** @type {Promise<number> | undefined} */
  #sending

  /**
   * Starts with all that the log holds, so a turn that was missed is made up for when its session
   * resumes. The core skips what it has seen.
   * @param {Core} core
   * @param {SessionLog} log
   */
  constructor(core, log) {
    this.#core = core
    this.#session = describeSession(log)
    // A model wrote a subagent's task, so nothing in its session is the user's.
    this.#seedLength = this.#session.subagent ? Infinity : this.#session.seed_length
    for (const event of eventsOf(log)) this.read(event)
    // The end of a turn sets off model calls, which history must not.
    this.#items = this.#items.filter(item => 'speaker' in item)
  }

  /** @returns {boolean} */
  get empty() {
    return this.#items.length === 0
  }

  /** @param {SessionEvent} event */
  read(event) {
    if (event.seq >= this.#seedLength) this.#transcript.read(event)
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
    let settled = (batch.end ?? batch.turns[batch.turns.length - 1]).position
    try {
      const { stored, position } = await this.#core.call('capture', { session: this.#session, ...batch })
      settled = Math.max(settled, position)
      return stored
    } catch (error) {
      // Only what the core will never accept is given up.
      if (!(error instanceof CoreError && error.code === 'too_large')) settled = -1
      throw error
    } finally {
      this.#items = this.#items.filter(item => item.position > settled)
    }
  }

  /** @returns {{ turns: Turn[], end?: TurnEnd }} */
  #nextBatch() {
    const turns = []
    let size = 0
    for (const item of this.#items) {
      if (!('speaker' in item)) return { turns, end: item }
      turns.push(item)
      size += JSON.stringify(item).length
      if (size >= batchSize) break
    }
    return { turns }
  }
}

/** Sends the turns of live sessions to the core as they happen, and again until it has them. */
export class Capture {
  #core
  #problems
  /** @type {WeakMap<Session, Outbox>} */
  #outboxes = new WeakMap()
  /** @type {Set<Outbox>} These outlive their sessions. */
  #unsent = new Set()
  /** @type {NodeJS.Timeout | undefined} */
  #retry

  /**
   * @param {Core} core
   * @param {Problems} problems
   */
  constructor(core, problems) {
    this.#core = core
    this.#problems = problems
  }

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  async observe(session, event) {
    const outbox = this.#outboxes.get(session)
    outbox?.read(event)
    // An old session that is only opened and read is left alone.
    const used = outbox ?? (event.type === 'step/start' ? this.#outboxOf(session) : undefined)
    if (used && !used.empty && !this.#unsent.has(used)) await this.#send(used)
  }

  /**
   * Resolves once the core has every complete turn of the session.
   * @param {Session} session
   */
  async flush(session) {
    await this.#send(this.#outboxOf(session))
  }

  /** Makes a last try at whatever is unsent. */
  async close() {
    if (this.#unsent.size > 0) this.#core.start()
    await this.#sendUnsent()
    clearTimeout(this.#retry)
  }

  /**
   * @param {Session} session
   * @returns {Outbox}
   */
  #outboxOf(session) {
    const outbox = this.#outboxes.get(session) ?? new Outbox(this.#core, session)
    this.#outboxes.set(session, outbox)
    return outbox
  }

  /** @param {Outbox} outbox */
  async #send(outbox) {
    this.#unsent.add(outbox)
    try {
      while (!outbox.empty) await outbox.send()
      this.#unsent.delete(outbox)
    } catch (error) {
      this.#retry ??= setTimeout(() => {
        this.#retry = undefined
        void this.#sendUnsent()
      }, retryMs).unref()
      throw error
    }
  }

  async #sendUnsent() {
    await Promise.all([...this.#unsent].map(outbox => this.#problems.contain(() => this.#send(outbox))))
  }
}
