// Keeps a part of the page in step with the store.
import { onChange } from '../changes.js'
import { fill } from '../dom.js'
import { t } from '../text.js'
import { button } from './controls.js'
import { empty } from './parts.js'
import { messageOf } from './toast.js'

/**
 * Fills a container now, and again after every change, until the signal aborts.
 * A newer drawing cancels an older one, so a slow answer never replaces a later one.
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<import('../dom.js').Child>} draw
 * @returns {() => Promise<void>} draws again
 */
export function live(container, signal, draw) {
  let latest = new AbortController()

  async function refresh() {
    latest.abort()
    latest = new AbortController()
    const own = AbortSignal.any([signal, latest.signal])
    container.ariaBusy = 'true'
    const content = await draw(own).catch((error) => failure(error, refresh))
    if (own.aborted) return
    container.ariaBusy = null
    fill(container, content)
  }

  onChange(signal, refresh)
  refresh()
  return refresh
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  return empty('warning', t('failed'), messageOf(error), button(t('retry'), retry))
}
