// What selection, reflection and dreams did, each with a way to undo it.
import { api } from '../api.js'
import { h } from '../dom.js'
import { inOwnWords } from '../errors.js'
import { entryLink } from '../memories/entry.js'
import { projectTag } from '../projects.js'
import { mayAddTo } from '../team/rights.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { badge, card, notice, when } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { Entry, Report } from '../../types.js' */

const PAGE = 10
/** A report with more changes than this folds the rest away. */
const SHOWN_CHANGES = 4

/** @param {AbortSignal} signal */
export function reportsCard(signal) {
  let listed = PAGE
  const list = h('div', { class: 'stack' })
  const refresh = live(list, signal, async (own) => {
    const { reports, memories } = await api.reports(listed, own)
    if (reports.length === 0) return h('p', { class: 'hint' }, t('reports.none'))
    return [
      h('ul', { class: 'items' }, reports.map((one) => report(one, memories))),
      reports.length === listed && button(t('more'), () => {
        listed += PAGE
        return refresh()
      }, { look: 'quiet', key: 'more' }),
    ]
  })
  return card(t('reports'), t('reports.hint'), list)
}

/**
 * @param {Report} one
 * @param {Record<string, Entry>} memories
 */
function report({ id, kind, state, scope, at, tokens, dry_run, failure, changes }, memories) {
  /** @param {string} [note] */
  const quote = (note) => (note && memories[note] ? entryLink(memories[note]) : h('span', { class: 'hint' }, t(dry_run ? 'reports.proposed' : 'detail.gone')))
  /** @param {Report['changes']} some */
  const list = (some) => h('div', { class: 'changes' }, some.map(({ action, note, others, stayed }) => [
    h('span', { class: 'hint' }, term('change', action)),
    h('div', {}, quote(note), h('div', { class: 'others' }, others?.map(quote)), stayed && badge(t('reports.stayed'), 'warn')),
  ]))
  const undo = async () => {
    const { reports } = await api.undoReport(id)
    reportChange(t(reports.some((undone) => undone.changes.some(({ stayed }) => stayed)) ? 'reports.partlyUndone' : 'undone'))
  }
  return h('li', {},
    h('div', { class: 'actions' },
      h('div', { class: 'meta spacer' },
        badge(term('writer', kind), 'info'),
        state !== 'done' && badge(term('report', state), state === 'failed' ? 'bad' : ''),
        dry_run && badge(t('reports.dryRun')),
        projectTag(scope),
        when(at),
        tokens > 0 && h('span', {}, t('tokens', { n: tokens })),
        state === 'done' && changes.length === 0 && h('span', {}, t('reports.noChange'))),
      changes.length > 0 && state !== 'undone' && !dry_run && mayAddTo(scope) && button(t('undo'), undo, { icon: 'undo', key: `undo ${id}` })),
    failure && notice('bad', 'warning', [t('reports.failed'), ' ', inOwnWords(failure)]),
    changes.length > 0 && list(changes.slice(0, SHOWN_CHANGES)),
    changes.length > SHOWN_CHANGES && h('details', { 'data-key': `changes ${id}` }, h('summary', {}, t('more')), list(changes.slice(SHOWN_CHANGES))))
}
