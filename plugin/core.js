import { findBinary } from './binary.js'
import { Connection } from './connection.js'
import { CoreError, messageOf } from './problems.js'

/** @import { Problems } from './problems.js' */
/** @import { Config } from './types.js' */

const protocol = 2
/** With the plugin's own work, this keeps the delay of a turn under a second. */
const defaultWaitMs = 800
const firstBackoffMs = 250
const longestBackoffMs = 30_000
/** A core that lived this long is restarted at once. */
const steadyMs = 10_000

/** The core as the rest of the plugin sees it: started again whenever it is needed and gone. */
export class Core {
  /** How long a turn waits for the core. */
  waitMs
  #bin
  #settings
  #problems
  /** @type {Connection | undefined} */
  #connection
  /** @type {CoreError | undefined} */
  #failure
  #backoffMs = 0
  #restartAt = 0
  #closed = false

  /**
   * @param {Config} config
   * @param {Problems} problems
   */
  constructor({ bin, waitMs = defaultWaitMs, ...settings }, problems) {
    this.#bin = bin
    this.#settings = settings
    this.#problems = problems
    this.waitMs = waitMs
    if (!Number.isInteger(waitMs) || waitMs < 100 || waitMs > 60_000) {
      problems.report(`waitMs must be a number of milliseconds from 100 to 60000; using ${defaultWaitMs}`)
      this.waitMs = defaultWaitMs
    }
  }

  /** Starts the core now if it is not running, however recently it failed. */
  start() {
    if (this.#connection || this.#closed) return
    const startedAt = performance.now()
    try {
      this.#connection = new Connection(findBinary(this.#bin), this.waitMs, failure => this.#lost(failure, startedAt))
    } catch (error) {
      this.#lost(new CoreError(`the core cannot be started: ${messageOf(error)}`), startedAt)
      return
    }
    // The core reads requests in order, so later calls need not wait, and each repeats a refusal.
    this.#connection.call('initialize', { protocol, settings: this.#settings }).catch(() => {})
  }

  /**
   * Calls a method of the core. It fails at once while the core is down or silent.
   * @param {string} method
   * @param {object} [params]
   * @param {(result: any) => void} [onLate] Takes a result that comes after the call has failed.
   * @returns {Promise<any>}
   */
  async call(method, params = {}, onLate = undefined) {
    if (performance.now() >= this.#restartAt) this.start()
    if (!this.#connection) throw this.#failure
    return this.#connection.call(method, params, onLate)
  }

  /** @returns {string} */
  describe() {
    if (!this.#connection) return 'not running'
    return `${this.#connection.stalled ? 'not answering' : 'running'} (process ${this.#connection.pid})`
  }

  async close() {
    this.#closed = true
    this.#failure = new CoreError('the core was shut down')
    await this.#connection?.close()
  }

  /**
   * @param {CoreError} failure
   * @param {number} startedAt
   */
  #lost(failure, startedAt) {
    const now = performance.now()
    if (now - startedAt >= steadyMs) this.#backoffMs = 0
    this.#restartAt = now + this.#backoffMs
    this.#backoffMs = Math.min(this.#backoffMs * 2 || firstBackoffMs, longestBackoffMs)
    this.#connection = undefined
    this.#failure = failure
    this.#problems.report(failure)
  }
}
