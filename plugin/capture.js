import { topSession } from './host.js'
import { Outbox } from './outbox.js'

/** @import { Core } from './core.js' */
/** @import { Problems } from './problems.js' */
/** @import { Call, Context, Session, SessionEvent, SessionRef } from './types.js' */

const retryMs = 1000

/** Sends the turns of live sessions to the core as they happen, and again until it has them. */
export class Capture {
  #ctx
  #core
  #problems
  /** @type {WeakMap<Session, Outbox>} */
  #outboxes = new WeakMap()
  /** @type {Set<Outbox>} These outlive their sessions. */
  #unsent = new Set()
  /** @type {NodeJS.Timeout | undefined} */
  #retry

  /**
   * @param {Context} ctx
   * @param {Core} core
   * @param {Problems} problems
   */
  constructor(ctx, core, problems) {
    this.#ctx = ctx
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

  /**
   * A session that is in use, with the folder that its agent is in now.
   * @param {Session} session
   * @returns {SessionRef}
   */
  describe(session) {
    return this.#outboxOf(session).session
  }

  /**
   * The reads, edits and commands of the step that has just ended.
   * @param {Session} session
   * @returns {Call[]}
   */
  latestCalls(session) {
    return this.#outboxOf(session).latestCalls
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
    let outbox = this.#outboxes.get(session)
    if (!outbox) {
      const top = topSession(this.#ctx, session)
      outbox = new Outbox(this.#core, session, top === session ? undefined : top.header.id)
      this.#outboxes.set(session, outbox)
    }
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
