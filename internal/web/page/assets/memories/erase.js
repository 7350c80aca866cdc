// Erasing, after a look at all that would go.
import { api } from '../api.js'
import { announceChange } from '../changes.js'
import { h } from '../dom.js'
import { hasCode } from '../errors.js'
import { t } from '../text.js'
import { openDialog } from '../ui/dialog.js'
import { notice } from '../ui/parts.js'
import { reportChange, reportError } from '../ui/toast.js'
import { discardDrafts } from './drafts.js'
import { metaLine, quoted } from './entry.js'
import { excerpt } from './search.js'

/** @import { Entry, Erased } from '../../types.js' */

/** @param {Entry} entry */
const groupOf = ({ level, status }) => (level === 'turn' ? 'turns' : status === 'superseded' || status === 'trashed' ? 'retired' : 'live')

/** @param {Entry[]} chosen */
export async function askToErase(chosen) {
  const ids = chosen.map(({ id }) => id)
  const plan = await api.erase({ ids, dry_run: true }, chosen)
  const unchosen = plan.entries.filter((entry) => groupOf(entry) === 'live' && !ids.includes(entry.id))
  // A version that comes while the dialog is open changes the one before it, and so stops the erase.
  const listed = [...chosen, ...unchosen]
  confirmPlan(plan, unchosen.length > 0 && t('erase.unchosen', { n: unchosen.length }), () => api.erase({ ids: listed.map(({ id }) => id) }, listed).catch((error) => {
    if (!hasCode(error, 'changed')) throw error
    announceChange()
    throw new Error(t('erase.changed'), { cause: error })
  }))
}

/** @param {string} session */
export async function askToEraseSession(session) {
  const plan = await api.erase({ session, dry_run: true })
  const notes = plan.entries.filter((entry) => groupOf(entry) === 'live').length
  confirmPlan(plan, notes > 0 && t('erase.savedThere', { n: notes }), async () => {
    if ((await api.erase({ session, dry_run: true })).count !== plan.count) throw new Error(t('erase.changed'))
    return api.erase({ session })
  })
}

/**
 * @param {Erased} plan
 * @param {string | false} warning
 * @param {() => Promise<Erased>} erase
 */
function confirmPlan({ entries, count }, warning, erase) {
  const groups = Object.groupBy(entries, groupOf)
  const run = async () => {
    const erased = await erase()
    discardDrafts(entries.map(({ id }) => id))
    reportChange(t('done.erase', { n: erased.count }))
    if (erased.unreached) reportError(t('erase.unreached', { files: erased.unreached.join(', ') }))
  }
  openDialog({
    title: t('erase.title', { n: count }),
    body: [
      h('p', {}, t('erase.warning')),
      warning && notice('bad', 'warning', warning),
      h('div', { class: 'stack listing', tabindex: 0 }, /** @type {const} */ (['live', 'retired', 'turns']).map((name) => group(name, groups[name]))),
      count > entries.length && h('p', { class: 'hint' }, t('erase.more', { n: count - entries.length })),
    ],
    action: { label: t('erase.forGood'), danger: true, run },
  })
}

/**
 * @param {'live' | 'retired' | 'turns'} name
 * @param {Entry[]} [entries]
 */
function group(name, entries) {
  const title = t(`erase.${name}`)
  return entries && h('section', { 'aria-label': title },
    h('h3', {}, title, h('span', { class: 'tally' }, entries.length)),
    h('ul', { class: 'items' }, entries.map((entry) => h('li', {}, name === 'turns' ? turnStart(entry) : quoted(entry)))))
}

/**
 * One pasted log would otherwise hide the rest of the list.
 * @param {Entry} turn
 */
const turnStart = (turn) => h('div', { class: 'summary' }, h('p', { class: 'said clamp' }, excerpt(turn.content, [])), metaLine(turn))
