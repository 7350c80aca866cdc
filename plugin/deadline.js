/**
 * Resolves as the work does, or with undefined once the time is up. The work itself goes on.
 * @template T
 * @param {number} milliseconds
 * @param {Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
export function within(milliseconds, work) {
  return new Promise((resolve, reject) => {
    // When the host was busy, timers run before waiting input is read. Let that input in first.
    const timer = setTimeout(() => setImmediate(resolve, undefined), milliseconds)
    work.then(resolve, reject).finally(() => clearTimeout(timer))
  })
}
