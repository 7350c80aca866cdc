// One recall record: the prompt, what was shown with it, what narrowly missed, and why.
import { api } from '../api.js'
import { h } from '../dom.js'
import { entryLink, levelBadge } from '../memories/entry.js'
import { scorePlot } from '../plots/score.js'
import { projectTag } from '../projects.js'
import { link } from '../route.js'
import { cardText } from '../sessions/card.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { badge, when } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'
import { reasonFor } from './reasons.js'
import { askWhy } from './why.js'

/** @import { Entry, Hit, Moment, RecallRecord, Records } from '../../types.js' */

/**
 * What records refer to: the memories by id, each with the wordings that it has had, and the user's ratings.
 * @typedef {{memories: Record<string, Entry & {versions?: Entry[]}>, ratings: Records['ratings']}} Recalled
 */

/**
 * Adds the versions of each note that was edited after one of the records, since an edit keeps the id.
 * @param {Records} page
 * @param {AbortSignal} signal
 * @returns {Promise<Recalled>}
 */
export async function withVersions({ records, memories, ratings }, signal) {
  const pairs = await Promise.all(Object.entries(memories).map(async ([id, entry]) => {
    const edited = entry.level !== 'turn' && records.some(({ at, hits }) => Date.parse(at) < Date.parse(entry.stated_at) && hits?.some((hit) => hit.id === id))
    return [id, { ...entry, versions: edited ? await api.history(id, signal) : undefined }]
  }))
  return { memories: Object.fromEntries(pairs), ratings }
}

/**
 * @param {RecallRecord} record
 * @param {Recalled} recalled
 * @param {object} [options]
 * @param {boolean} [options.linked] to its session
 * @param {boolean} [options.underPrompt] where the prompt stands above it already
 * @param {Moment} [options.tried] the prompt, if it was only tried, and so has no stored record
 */
export function recordCard(record, recalled, { linked, underPrompt, tried } = {}) {
  const hits = record.hits ?? []
  /** @param {Hit[]} some */
  const list = (some) => h('ol', { class: 'hits' }, some.map((hit) => hitRow(record, hit, recalled, !tried && !hit.missed && !record.undelivered)))
  const shown = hits.filter(({ missed }) => !missed)
  const missed = hits.filter(({ missed }) => missed)
  const standing = record.shown.filter((id) => !shown.some((hit) => hit.id === id)).length
  /** @type {(phrase: import('../text.js').Key, n?: number) => import('../dom.js').Leaf} */
  const counted = (phrase, n = 0) => n > 0 && !record.undelivered && h('p', { class: 'hint' }, t(phrase, { n }))
  const silent = record.shown.length === 0 && !record.text

  return h('article', { class: `card record ${silent ? 'silent' : ''}`, 'data-key': record.id },
    h('div', { class: 'meta' },
      badge(term('record', record.kind), silent || record.kind === 'recall' ? '' : 'info'),
      !underPrompt && when(record.at),
      linked && projectTag(record.scope),
      linked && record.session && h('a', { href: link('sessions', { session: record.session }) }, t('detail.session')),
      record.undelivered && badge(t('recalls.undelivered'), 'warn'),
      silent && h('span', {}, t('recalls.nothing')),
      record.tokens > 0 && h('span', {}, t('tokens', { n: record.tokens })),
      h('span', { class: 'spacer' }),
      record.query && button(t('why'), () => askWhy(tried ?? { record: record.id }, record.query), { look: 'quiet', key: `why ${record.id}` })),
    record.query && !underPrompt && h('p', { class: 'prompt said clamp' }, record.query),
    shown.length > 0 && list(shown),
    record.kind === 'opening' && record.shown.length === 0 && !silent && !record.undelivered && h('p', { class: 'hint' }, t('recalls.noEntry')),
    counted('recalls.standing', standing),
    counted('recalls.restored', record.excerpted?.length),
    counted('recalls.retired', record.retired?.length),
    missed.length > 0 && h('details', { open: record.shown.length === 0 && !underPrompt, 'data-key': `missed ${record.id}` },
      h('summary', {}, t('recalls.missed', { n: missed.length })), list(missed)),
    record.text && h('details', { 'data-key': `block ${record.id}` },
      h('summary', {}, t(record.undelivered ? 'recalls.block.undelivered' : 'recalls.block')),
      h('pre', { tabindex: 0, 'data-key': `text ${record.id}` }, record.text)))
}

/**
 * @param {RecallRecord} record
 * @param {Hit} hit
 * @param {Recalled} recalled
 * @param {boolean} rateable
 */
function hitRow(record, hit, { memories, ratings }, rateable) {
  const now = /** @type {Recalled['memories'][string] | undefined} */ (memories[hit.id])
  const then = now?.versions?.findLast(({ stated_at }) => Date.parse(stated_at) <= Date.parse(record.at)) ?? now
  const best = Math.max(...(record.hits ?? []).map(({ score }) => score.total))
  const isEpisode = now?.level === 'turn' && record.kind !== 'recall'
  const missed = isEpisode && hit.missed === 'limit' ? 'cards' : hit.missed ?? (record.undelivered ? 'undelivered' : undefined)
  const reason = reasonFor({ ...hit, missed })
  const key = `${record.id} ${hit.id}`
  return h('li', {},
    h('div', { class: 'hit' },
      isEpisode
        ? h('a', { class: 'entry said clamp', href: link('sessions', { session: now.session }), 'data-key': key }, cardIn(record, hit.id) ?? now.content)
        : then ? entryLink(then, { key }) : h('span', { class: 'hint' }, t('detail.gone')),
      now && h('div', { class: 'actions' },
        then?.id !== now.id && badge(t('recalls.editedSince'), 'warn'),
        now.status !== 'active' && badge(t('recalls.now', { status: term('status', now.status) }), 'warn'),
        isEpisode ? badge(t('recalls.episode')) : levelBadge(now))),
    h('div', { class: 'verdict' },
      hit.score.total > 0
        ? h('details', { 'data-key': `score ${key}` }, h('summary', {}, reason), scorePlot(hit.score, best))
        : h('p', { class: 'hint' }, reason),
      rateable && now && record.kind !== 'recall' && h('div', {}, ratingButtons(record.id, hit.id, ratings[record.id]?.[hit.id] ?? ''))))
}

/**
 * An episode's card is made for its moment, and only the block keeps it: after "- [ID …]" and on the indented lines below.
 * @param {RecallRecord} record
 * @param {string} id
 */
function cardIn({ text = '' }, id) {
  const item = text.split(/\n(?! )/).find((lines) => lines.startsWith(`- [${id} `))
  return item && cardText(item.replace(/^.*?\]\s*/, '').replace(/\n +/g, '\n'))
}

/**
 * A second click on the same button takes the rating back.
 * @param {string} record
 * @param {string} id
 * @param {string} given
 */
function ratingButtons(record, id, given) {
  return /** @type {const} */ (['helped', 'noise']).map((rating) => {
    const control = button(t(`rate.${rating}`), async () => {
      await api.rate(record, id, rating === given ? '' : rating)
      reportChange(t(rating === given ? 'undone' : `rate.${rating}.done`), () => api.rate(record, id, given))
    }, { look: 'quiet', icon: rating === 'helped' ? 'check' : 'close', key: `${rating} ${record} ${id}` })
    control.ariaPressed = String(rating === given)
    return control
  })
}
