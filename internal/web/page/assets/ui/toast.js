// Brief messages on what an action did, with a way to undo it.
import { announceChange } from '../changes.js'
import { h } from '../dom.js'
import { explain } from '../errors.js'
import { t } from '../text.js'

const LIFETIME = 8000

export const toasts = h('div', { class: 'toasts', role: 'status' })

/**
 * Reports a change to the store, and refreshes the page.
 * @param {string} message
 * @param {() => Promise<unknown>} [undo]
 */
export function reportChange(message, undo) {
  announceChange()
  say(message, undo)
}

/**
 * @param {string} message
 * @param {() => Promise<unknown>} [undo]
 */
export function say(message, undo) {
  const click = () => {
    toasts.replaceChildren()
    undo?.().then(() => reportChange(t('undone')), reportError)
  }
  show(h('div', { class: 'toast' }, h('span', {}, message), undo && h('button', { type: 'button', class: 'undo', click }, t('undo'))))
}

/** @param {unknown} error */
export function reportError(error) {
  const dismiss = h('button', { type: 'button', click: () => toasts.replaceChildren() }, t('close'))
  toasts.replaceChildren(h('div', { class: 'toast failed' }, explain(error), dismiss))
}

export function undoLatest() {
  const undo = toasts.querySelector('.undo')
  if (undo instanceof HTMLElement) undo.click()
}

/** @param {HTMLElement} toast */
function show(toast) {
  toasts.replaceChildren(toast)
  const expire = () => (toast.matches(':hover, :focus-within') ? setTimeout(expire, LIFETIME) : toast.remove())
  setTimeout(expire, LIFETIME)
}
