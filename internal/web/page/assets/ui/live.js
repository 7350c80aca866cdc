// Keeps a part of the page in step with the store.
import { onChange, pause } from '../changes.js'
import { fill } from '../dom.js'
import { explain } from '../errors.js'
import { t } from '../text.js'
import { button } from './controls.js'
import { empty } from './parts.js'
import { inUse, keepingPlace } from './place.js'

/** @import { Child } from '../dom.js' */

const IN_USE_MS = 150

/**
 * Fills a container now, and again after every change, until the signal aborts.
 * What the user asks for cancels an older drawing, so a slow answer never replaces a later one.
 * A change from elsewhere waits for that drawing, and for the user to let go of the part.
 * @param {HTMLElement} container
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<Child | (() => Child)>} draw a function that it gives is called at the moment of showing
 * @returns {() => Promise<void>} draws again
 */
export function live(container, signal, draw) {
  /** @type {AbortController | undefined} */
  let underWay
  /** @type {AbortController | undefined} */
  let shown
  let behind = false

  /** @param {boolean} asked by the user */
  async function redraw(asked) {
    underWay?.abort()
    const drawing = new AbortController()
    const own = AbortSignal.any([signal, drawing.signal])
    underWay = drawing
    behind = false
    if (asked) container.ariaBusy = 'true'
    const content = await draw(own).catch((error) => failure(error, refresh))
    while (!asked && !own.aborted && inUse(container)) await pause(IN_USE_MS)
    if (own.aborted) return
    shown?.abort()
    shown = drawing
    underWay = undefined
    container.ariaBusy = null
    keepingPlace(container, () => fill(container, typeof content === 'function' ? content() : content))
    if (behind) redraw(false)
  }

  const refresh = () => redraw(true)
  onChange(signal, (elsewhere) => {
    if (elsewhere && underWay) behind = true
    else redraw(!elsewhere)
  })
  refresh()
  return refresh
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  return empty('warning', t('failed'), explain(error), button(t('retry'), retry))
}
