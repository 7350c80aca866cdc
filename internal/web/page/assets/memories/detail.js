// One memory in full: its freshness, conflicts, source and versions.
import { api } from '../api.js'
import { h } from '../dom.js'
import { fades, freshnessPlot } from '../plots/freshness.js'
import { conflictChoice, writeChoice } from '../review/choices.js'
import { link } from '../route.js'
import { date, number, t, term } from '../text.js'
import { facts, notice, when } from '../ui/parts.js'
import { actionButtons } from './actions.js'
import { entryLink, levelBadge, projectName, stateBadges } from './entry.js'

/** @import { Detail, Entry } from '../../types.js' */

/** A note in conflict with more than this is settled a few at a time. */
const SHOWN_CONFLICTS = 5

/**
 * @param {Detail} entry
 * @param {AbortSignal} signal
 * @param {HTMLElement} close the button that closes it
 */
export async function detail(entry, signal, close) {
  const [versions, rivals, { settings: { halfLifeDays } }] = await Promise.all([
    entry.level === 'turn' ? [] : api.history(entry.id, signal),
    Promise.all((entry.conflicts ?? []).slice(0, SHOWN_CONFLICTS).map((other) => api.show(other, signal))),
    api.settings(signal),
  ])
  const open = rivals.filter((rival) => entry.status === 'active' && rival.status === 'active')
  return h('article', { class: 'detail' },
    h('header', { class: 'actions' }, levelBadge(entry), stateBadges(entry), h('span', { class: 'spacer' }), close),
    h('div', {}, entry.title && h('h2', { class: 'said' }, entry.title), h('p', { class: 'content said' }, entry.content)),
    h('div', { class: 'actions' }, actionButtons([entry], { bare: ['archive', 'trash', 'erase'] })),
    entry.review && h('div', { class: 'box' }, writeChoice(entry)),
    changedFiles(entry),
    open.length > 0 && part(t('review.conflicts'), open.map((rival) => conflictChoice(entry, rival))),
    entry.level !== 'turn' && part(t('freshness'),
      fades(entry) && halfLifeDays > 0 ? freshnessPlot(entry, halfLifeDays) : h('p', { class: 'hint' }, t('freshness.never'))),
    part(t('detail.source'), source(entry)),
    versions.length > 1 && part(t('detail.versions'), h('ol', { class: 'versions' }, versions.toReversed().map((one) => version(one, entry)))),
    part(t('detail.details'), details(entry)))
}

/** @param {Entry} entry */
export function changedFiles(entry) {
  return entry.changed_files?.map(({ path, gone }) => notice('warn', 'file', t(gone ? 'entry.fileGone' : 'entry.fileChanged', { path })))
}

/**
 * @param {string} title
 * @param {import('../dom.js').Child} content
 */
function part(title, content) {
  return h('section', { class: 'stack', 'aria-label': title }, h('h3', {}, title), content)
}

/** @param {Detail} entry */
function source(entry) {
  const turns = (entry.surroundings ?? []).map((turn) => h('li', { class: [entry.id, entry.turn].includes(turn.id) ? 'cited' : undefined },
    h('span', { class: 'hint' }, term('speaker', turn.speaker ?? '')), entryLink(turn)))
  return [
    h('div', { class: 'meta' },
      h('span', {}, entry.level === 'turn' ? t('detail.verbatim') : term('by', entry.writer), entry.author && ` (${entry.author})`, entry.origin && ` (${entry.origin})`),
      when(entry.stated_at),
      h('span', { class: 'spacer' }),
      entry.session && h('a', { href: link('sessions', { session: entry.session }) }, t('detail.session'))),
    turns.length > 0 && h('ol', { class: 'turns' }, turns),
  ]
}

/**
 * @param {Entry} one
 * @param {Entry} shown
 */
function version(one, shown) {
  return h('li', { class: one.id === shown.id ? 'cited' : undefined },
    h('div', { class: 'meta' }, when(one.stated_at), h('span', {}, term('by', one.writer)), h('span', {}, term('status', one.status))), entryLink(one))
}

/** @param {Entry} entry */
function details(entry) {
  return facts([
    [t('project'), projectName(entry)],
    [t('tags'), entry.tags.length > 0 && h('div', { class: 'actions' }, entry.tags.map((tag) => h('a', { href: link('memories', { tag }) }, `#${tag}`)))],
    [t('sessions.filter.branch'), entry.branch],
    [t('detail.package'), entry.package],
    [t('detail.labels'), entry.labels?.join(', ')],
    [t('detail.key'), entry.key],
    [t('detail.goal'), entry.goal],
    [t('detail.files'), entry.files?.map(({ path }) => path).join(', ')],
    [t('detail.created'), date(entry.created_at)],
    [t('detail.confirmed'), entry.confirmed_at && date(entry.confirmed_at)],
    [t('detail.uses'), entry.uses && number(entry.uses)],
    ['ID', h('code', {}, entry.id)],
  ])
}
