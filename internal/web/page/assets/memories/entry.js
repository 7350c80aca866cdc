// How a memory is shown wherever it is listed.
import { h } from '../dom.js'
import { fades, freshnessRing } from '../plots/freshness.js'
import { nameOfProject, projectTag } from '../projects.js'
import { link } from '../route.js'
import { t, term } from '../text.js'
import { badge, when } from '../ui/parts.js'
import { excerpt } from './search.js'

/** @import { Entry } from '../../types.js' */

const SHOWN_TAGS = 4

/** @param {Entry} entry */
export const projectName = (entry) => nameOfProject(entry.scope, entry.project)

/** @param {Entry} entry */
export function levelBadge(entry) {
  return entry.level === 'turn' && entry.speaker ? badge(term('speaker', entry.speaker)) : badge(term('level', entry.level), entry.level)
}

/** @param {Entry} entry */
export function stateBadges(entry) {
  return [
    entry.status !== 'active' && badge(term('status', entry.status), entry.status === 'trashed' ? 'bad' : ''),
    entry.pinned && badge(t('pinned'), '', 'pin'),
    entry.review && badge(t('entry.unreviewed'), 'warn', 'shield'),
    Boolean(entry.conflicts?.length) && badge(t('entry.conflict'), 'warn', 'conflict'),
    Boolean(entry.changed_files?.length) && badge(t('entry.changed'), 'warn', 'file'),
  ]
}

/** @param {Entry} entry */
export function metaLine(entry) {
  return h('div', { class: 'meta' },
    levelBadge(entry),
    stateBadges(entry),
    projectTag(entry.scope, entry.project),
    entry.tags.slice(0, SHOWN_TAGS).map((tag) => h('bdi', {}, `#${tag}`)),
    entry.teammate && h('bdi', {}, `@${entry.author}`),
    h('span', { class: 'spacer' }),
    when(entry.stated_at),
    fades(entry) && entry.status === 'active' && freshnessRing(entry.freshness))
}

/**
 * The start of a memory, as a link to the whole of it.
 * @param {Entry} entry
 * @param {{words?: string[], key?: string, whole?: boolean}} [options] words to mark, a key where one memory is listed twice, and whether to cut nothing
 */
export function entryLink(entry, { words = [], key = entry.id, whole = false } = {}) {
  return h('a', { class: `entry said ${whole ? '' : 'clamp'}`, href: link('memories', { id: entry.id }), 'data-key': key },
    entry.title && h('strong', {}, entry.title, ' '), whole ? entry.content : excerpt(entry.content, words))
}

/**
 * The whole of a memory, for a decision: nobody should approve or erase a note whose words were cut off.
 * @param {Entry} entry
 */
export function quoted(entry) {
  return h('div', { class: 'summary' }, h('p', { class: 'said' }, entry.title && h('strong', {}, entry.title, ' '), entry.content), metaLine(entry))
}

/** @param {Entry} entry */
export function entrySummary(entry) {
  return h('div', { class: 'summary' }, entryLink(entry), metaLine(entry))
}
