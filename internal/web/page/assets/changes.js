// Tells whatever is on screen that the store may have changed.

const changes = new EventTarget()

/** @param {{elsewhere?: boolean}} [options] whether somebody else made the change, so that the user is not expecting it */
export function announceChange({ elsewhere = false } = {}) {
  changes.dispatchEvent(new CustomEvent('change', { detail: elsewhere }))
}

/**
 * @param {AbortSignal} signal
 * @param {(elsewhere: boolean) => unknown} listener
 */
export function onChange(signal, listener) {
  changes.addEventListener('change', (event) => listener(/** @type {CustomEvent<boolean>} */ (event).detail), { signal })
}

/** @param {number} ms */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
