/** A failure of the core. `code` is one of the core's error codes. */
export class CoreError extends Error {
  /**
   * @param {string} message
   * @param {string} [code]
   */
  constructor(message, code = 'unavailable') {
    super(message)
    this.code = code
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error)
}

const problemsKept = 5

/** What went wrong lately. The user's turn goes on regardless, so this is where it shows. */
export class Problems {
  /** @type {Map<string, Date>} */
  #latest = new Map()
  #printed = 0

  /** @param {unknown} problem */
  report(problem) {
    const message = messageOf(problem)
    // DSH shows nothing that goes to its logger.
    if (!this.#latest.delete(message) && this.#printed++ < problemsKept) console.error(`bowhead: ${message}`)
    this.#latest.set(message, new Date())
    const [oldest] = this.#latest.keys()
    if (this.#latest.size > problemsKept) this.#latest.delete(oldest)
  }

  /**
   * Runs work whose failure must not reach the host, where a throw fails the turn or the boot.
   * @param {() => unknown} work
   * @returns {Promise<void>}
   */
  async contain(work) {
    try {
      await work()
    } catch (error) {
      this.report(error)
    }
  }

  /** @returns {string[]} One line for each problem, oldest first. */
  list() {
    return [...this.#latest].map(([message, at]) => `${at.toLocaleString('sv')}  ${message}`)
  }
}
