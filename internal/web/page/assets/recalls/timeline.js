// Recall records, newest first, with the compactions between them.
import { api } from '../api.js'
import { h } from '../dom.js'
import { t } from '../text.js'
import { button } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { empty } from '../ui/parts.js'
import { recordCard } from './record.js'

const PAGE = 20

/**
 * @param {AbortSignal} signal
 * @param {string} session or "" for all
 */
export function timeline(signal, session) {
  const container = h('div', { class: 'stack timeline' })

  /**
   * @param {number} offset
   * @param {AbortSignal} own
   * @returns {Promise<HTMLElement[]>}
   */
  async function page(offset, own) {
    // One more than is shown tells whether there are more, and whether a compaction came in between.
    const { records, memories } = await api.records(session, offset, PAGE + 1, own)
    const shown = records.slice(0, PAGE).flatMap((record, i) => {
      const before = records.slice(i + 1).find((other) => other.session === record.session && other.kind !== 'recall')
      const compacted = record.kind === 'compaction' || (before && (record.compaction ?? 0) > (before.compaction ?? 0))
      const card = recordCard(record, memories, !session)
      return compacted ? [card, h('p', { class: 'compaction' }, icon('compaction'), t('recalls.compacted'))] : [card]
    })
    const more = button(t('more'), async () => more.replaceWith(...await page(offset + PAGE, own)), { look: 'quiet' })
    return records.length > PAGE ? [...shown, more] : shown
  }

  live(container, signal, async (own) => {
    const first = await page(0, own)
    return first.length > 0 ? first : empty('recalls', t('recalls.none'), t('recalls.none.hint'))
  })
  return container
}
