// The Review view: what waits for a person's decision.
import { api } from '../api.js'
import { h } from '../dom.js'
import { actionButtons } from '../memories/actions.js'
import { changedFiles } from '../memories/detail.js'
import { entrySummary, quoted } from '../memories/entry.js'
import { nameOfProject } from '../projects.js'
import { mayChange, me } from '../team/rights.js'
import { number, t } from '../text.js'
import { live } from '../ui/live.js'
import { card, column, empty, notice } from '../ui/parts.js'
import { conflictChoice, replacementChoice, writeChoice } from './choices.js'
import { reportsCard } from './reports.js'

/** @import { Entry, Review } from '../../types.js' */

/** The server lists no more than this of each kind. */
const MOST_LISTED = 100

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
  live(decisions, signal, async (own) => {
    const review = await api.review(own)
    const groups = [
      group('conflicts', review.conflicts.map(({ later, earlier }) => conflictChoice(later, earlier))),
      group('writes', review.writes.map((entry) => [quoted(entry), writeChoice(entry)])),
      group('offers', review.offers.map((entry) => [quoted(entry), writeChoice(entry)])),
      group('replaced', review.replaced.map(({ later, earlier }) => replacementChoice(later, earlier))),
      group('abandoned', review.abandoned.map((entry) => [quoted(entry), writeChoice(entry, t('review.abandoned.ask', { branch: entry.branch ?? '' }))])),
      group('changed', review.changed.map((entry) => [item(entry, ['confirm', 'edit', 'trash']), ...changedFiles(entry) ?? []])),
      group('fading', review.fading.map((entry) => item(entry, ['confirm', 'pin', 'archive']))),
    ]
    return [
      ...review.unchecked.map(({ scope, project, notes }) => notice('info', 'file', t(me.name ? 'review.unchecked.team' : 'review.unchecked', { project: nameOfProject(scope, project), n: notes }))),
      ...groups.some(Boolean) ? groups : [h('div', { class: 'card' }, empty('check', t('review.none'), t('review.none.hint')))],
    ]
  })
  return column(t('review'), t('review.hint'), decisions, reportsCard(signal))
}

/**
 * @param {'conflicts' | 'writes' | 'offers' | 'replaced' | 'abandoned' | 'changed' | 'fading'} kind
 * @param {import('../dom.js').Child[]} items
 */
function group(kind, items) {
  if (items.length === 0) return null
  const section = card(t(`review.${kind}`), t(`review.${kind}.hint`), h('ul', { class: 'items' }, items.map((one) => h('li', {}, one))))
  section.querySelector('h2')?.append(h('span', { class: 'tally' }, number(items.length), items.length >= MOST_LISTED && '+'))
  return section
}

/**
 * @param {Entry} entry
 * @param {import('../memories/actions.js').ActionName[]} only the first is the likeliest
 */
function item(entry, only) {
  return h('div', { class: 'item' }, entrySummary(entry), h('div', { class: 'actions' }, actionButtons([entry], { only, bare: only.slice(1) })))
}
