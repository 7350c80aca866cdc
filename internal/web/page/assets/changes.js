// Tells whatever is on screen that the store may have changed.

const changes = new EventTarget()

export function announceChange() {
  changes.dispatchEvent(new Event('change'))
}

/**
 * @param {AbortSignal} signal
 * @param {() => unknown} listener
 */
export function onChange(signal, listener) {
  changes.addEventListener('change', listener, { signal })
}
