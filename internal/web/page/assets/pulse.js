// Notices what others write, by asking the server for a short text that changes with the store.
// Asking works through any proxy and with several servers, and holds none of the browser's few connections open.
import { api } from './api.js'
import { announceChange, pause } from './changes.js'
import { fill, h } from './dom.js'
import { ApiError, explain, hasCode } from './errors.js'
import { t } from './text.js'

const BEAT_MS = 700
const AFTER_FAILURE_MS = 3000

/** Says that the page has lost touch, and so may be out of date. */
export const outOfTouch = h('div', { class: 'notice warn out-of-touch', role: 'status', hidden: true })

let following = false

/** Follows the store until the sign-in ends. Wait for it before the first drawing, or a write could fall in between. */
export async function followStore() {
  const first = await api.pulse()
  if (!following) follow(first)
}

/** @param {string} last */
async function follow(last) {
  following = true
  while (following) {
    await pause(outOfTouch.hidden ? BEAT_MS : AFTER_FAILURE_MS)
    if (document.hidden) continue
    const now = await api.pulse().catch((error) => {
      following = !hasCode(error, 'unauthorized')
      sayWhy(error)
      return ''
    })
    outOfTouch.hidden = Boolean(now) || !following
    if (now && now !== last) announceChange({ elsewhere: true })
    last = now
  }
}

/** @param {unknown} error */
function sayWhy(error) {
  const why = error instanceof ApiError ? h('span', {}, t('outOfDate'), ' ', explain(error)) : h('span', {}, t('outOfTouch'))
  // Filling it anew would close a fold that the user is reading.
  if (why.textContent !== outOfTouch.textContent) fill(outOfTouch, why)
}
