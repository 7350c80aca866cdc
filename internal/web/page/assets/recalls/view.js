// The Recalls view: what models were shown, newest first, and a box to try a prompt in.
import { api } from '../api.js'
import { h } from '../dom.js'
import { param } from '../route.js'
import { t } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { column, empty } from '../ui/parts.js'
import { recordCard, withVersions } from './record.js'
import { tryBox } from './try.js'

const PAGE = 20

/** @param {AbortSignal} signal */
export function recallsView(signal) {
  const list = h('div', { class: 'stack' })
  let listed = PAGE
  const refresh = live(list, signal, async (own) => {
    // One more than is shown tells whether there are more.
    const page = await api.records(param('session'), listed + 1, own)
    if (page.records.length === 0) return empty('recalls', t('recalls.none'), t('recalls.none.hint'))
    const recalled = await withVersions(page, own)
    return [
      ...page.records.slice(0, listed).map((record) => recordCard(record, recalled, { linked: true })),
      page.records.length > listed && button(t('more'), () => {
        listed += PAGE
        return refresh()
      }, { look: 'quiet', key: 'more' }),
    ]
  })
  return column(t('recalls'), t('recalls.hint'), tryBox(signal, ''), list)
}
