// One recall record: the prompt, what was shown with it, what narrowly missed, and why.
import { h } from '../dom.js'
import { entryLink, levelBadge } from '../memories/entry.js'
import { scorePlot } from '../plots/score.js'
import { link } from '../route.js'
import { t, term } from '../text.js'
import { badge, when } from '../ui/parts.js'

/** @import { Entry, RecallRecord } from '../../types.js' */

/**
 * @param {RecallRecord} record
 * @param {Record<string, Entry>} memories by id, as they are now
 * @param {boolean} linked whether to link to its session
 */
export function recordCard(record, memories, linked) {
  const hits = record.hits ?? []
  const best = Math.max(...hits.map(({ score }) => score.total))
  /** @param {typeof hits} some */
  const list = (some) => h('ol', { class: 'hits' }, some.map(({ id, score, missed }) => {
    const entry = memories[id]
    return h('li', {},
      h('div', { class: 'hit' },
        entry ? entryLink(entry) : h('span', { class: 'hint' }, t('detail.gone')),
        missed ? badge(term('missed', missed), 'warn') : entry && levelBadge(entry)),
      scorePlot(score, best))
  }))
  const shown = hits.filter(({ missed }) => !missed)
  const missed = hits.filter(({ missed }) => missed)
  const standing = record.shown.length - shown.length

  return h('article', { class: 'card record' },
    h('div', { class: 'meta' },
      badge(term('record', record.kind), record.kind === 'recall' ? '' : 'info'),
      when(record.at),
      linked && record.session && h('a', { href: link('recalls', { session: record.session }) }, t('detail.session')),
      h('span', { class: 'spacer' }),
      record.tokens > 0 && h('span', {}, t('tokens', { n: record.tokens }))),
    record.query && h('p', { class: 'prompt said clamp' }, record.query),
    shown.length > 0 && list(shown),
    standing > 0 && h('p', { class: 'hint' }, t('recalls.standing', { n: standing })),
    record.retired?.length ? h('p', { class: 'hint' }, t('recalls.retired', { n: record.retired.length })) : null,
    record.shown.length === 0 && !record.text && h('p', { class: 'hint' }, t('recalls.nothing')),
    missed.length > 0 && h('details', { open: shown.length === 0 && standing === 0 }, h('summary', {}, t('recalls.missed', { n: missed.length })), list(missed)),
    record.text && h('details', {}, h('summary', {}, t('recalls.block')), h('pre', { tabindex: 0 }, record.text)))
}
