// The Review view: what waits for a person's decision.
import { api } from '../api.js'
import { h } from '../dom.js'
import { actionButtons } from '../memories/actions.js'
import { changedFiles } from '../memories/detail.js'
import { entrySummary, quoted } from '../memories/entry.js'
import { nameOfProject } from '../projects.js'
import { mayChange, me } from '../team/rights.js'
import { number, t } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { card, column, empty, notice } from '../ui/parts.js'
import { conflictChoice, replacementChoice, writeChoice } from './choices.js'
import { reportsCard } from './reports.js'

/** @import { Entry, Review } from '../../types.js' */
/** @typedef {'conflicts' | 'writes' | 'offers' | 'replaced' | 'abandoned' | 'changed' | 'fading'} Kind */

/** The server lists no more than this of each kind. */
const MOST_LISTED = 100
/** So that one long list does not bury the others. */
const FIRST_SHOWN = 10

/**
 * Counts the decisions that wait for this user. Fading needs none.
 * @param {Review} review
 */
export function waiting({ conflicts, replaced, writes, offers, abandoned, changed }) {
  return [...[...conflicts, ...replaced].map(({ later }) => later), ...writes, ...offers, ...abandoned, ...changed].filter(mayChange).length
}

/** @param {AbortSignal} signal */
export function reviewView(signal) {
  const decisions = h('div', { class: 'stack' })
  /** @type {Set<Kind>} */
  const unfolded = new Set()

  /**
   * @template Item
   * @param {Kind} kind
   * @param {Item[]} items
   * @param {(one: Item) => import('../dom.js').Child} draw
   */
  function group(kind, items, draw) {
    if (items.length === 0) return null
    const shown = unfolded.has(kind) ? items : items.slice(0, FIRST_SHOWN)
    const more = shown.length < items.length && button(t('more'), () => {
      unfolded.add(kind)
      return refresh()
    }, { look: 'quiet', key: `more ${kind}` })
    const section = card(t(`review.${kind}`), t(`review.${kind}.hint`), h('ul', { class: 'items' }, shown.map((one) => h('li', {}, draw(one)))), more)
    section.querySelector('h2')?.append(h('span', { class: 'tally' }, number(items.length), items.length >= MOST_LISTED && '+'))
    return section
  }

  const refresh = live(decisions, signal, async (own) => {
    const review = await api.review(own)
    const groups = [
      group('conflicts', review.conflicts, ({ later, earlier }) => conflictChoice(later, earlier)),
      group('writes', review.writes, (entry) => [quoted(entry), writeChoice(entry)]),
      group('offers', review.offers, (entry) => [quoted(entry), writeChoice(entry)]),
      group('replaced', review.replaced, ({ later, earlier }) => replacementChoice(later, earlier)),
      group('abandoned', review.abandoned, (entry) => [quoted(entry), writeChoice(entry, t('review.abandoned.ask', { branch: entry.branch ?? '' }))]),
      group('changed', review.changed, (entry) => [item(entry, ['confirm', 'edit', 'trash']), ...changedFiles(entry) ?? []]),
      group('fading', review.fading, (entry) => item(entry, ['confirm', 'pin', 'archive'])),
    ]
    return [
      ...review.unchecked.map(({ scope, project, notes }) => notice('info', 'file', t(me.name ? 'review.unchecked.team' : 'review.unchecked', { project: nameOfProject(scope, project), n: notes }))),
      ...groups.some(Boolean) ? groups : [h('div', { class: 'card' }, empty('check', t('review.none'), t('review.none.hint')))],
    ]
  })
  return column(t('review'), t('review.hint'), decisions, reportsCard(signal))
}

/**
 * @param {Entry} entry
 * @param {import('../memories/actions.js').ActionName[]} only the first is the likeliest
 */
function item(entry, only) {
  return h('div', { class: 'item' }, entrySummary(entry), h('div', { class: 'actions' }, actionButtons([entry], { only, bare: only.slice(1) })))
}
