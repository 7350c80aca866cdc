// The log of changes, and the check that nobody has altered it.
import { api } from '../api.js'
import { onChange } from '../changes.js'
import { fill, h } from '../dom.js'
import { explain } from '../errors.js'
import { nameOfProject } from '../projects.js'
import { link } from '../route.js'
import { me } from '../team/rights.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { card, notice, table, when } from '../ui/parts.js'

/** @import { AuditEntry, Verified } from '../../types.js' */

const PAGE = 10

/** @param {AbortSignal} signal */
export function auditCard(signal) {
  let offset = 0
  const state = h('div', { class: 'stack', role: 'status' })
  const log = h('div', { class: 'stack' })
  async function verify() {
    fill(state)
    fill(state, await api.verify().then(verdict, (error) => notice('bad', 'warning', [t('audit.unchecked'), ' ', explain(error)])))
  }
  // "Intact" holds only for the log that was checked. A fault stays in view.
  onChange(signal, () => state.querySelector('.good')?.remove())
  const refresh = live(log, signal, async (own) => {
    const { entries, total } = await api.audit(offset, PAGE, own)
    /** @type {(label: 'newer' | 'older', step: number) => HTMLElement} */
    const turnPage = (label, step) => button(t(label), () => {
      offset += step
      return refresh()
    }, { look: 'quiet', key: label })
    return [
      entries.length === 0
        ? h('p', { class: 'hint' }, t('audit.none'))
        : table([t('audit.when'), t('audit.what'), t('audit.who'), t('audit.subject')], entries.map(row)),
      h('div', { class: 'actions' },
        me.operator && button(t('audit.verify'), verify, { icon: 'shield', key: 'verify' }),
        h('span', { class: 'hint spacer' }, t('audit.count', { n: total })),
        offset > 0 && turnPage('newer', -PAGE), offset + PAGE < total && turnPage('older', PAGE)),
    ]
  })
  return card(t('audit'), t('audit.hint'), log, state)
}

/** @param {AuditEntry} entry */
function row(entry) {
  return [when(entry.at), term('action', entry.action), entry.author ?? term('writer', entry.writer), subjectOf(entry)]
}

/**
 * The log has an id, or a name followed by what holds for it.
 * @param {AuditEntry} entry
 */
function subjectOf({ action, subject, content, scope, project }) {
  const [name, ...states] = subject.split(' ')
  if (content) return h('a', { href: link('memories', { id: subject }) }, content)
  if (action.endsWith('_project') && project) return nameOfProject(subject, project)
  if (action === 'set_account') return [name, ...states.map((state) => term('users', state))].join(t('comma'))
  if (action === 'set_member') return [name, nameOfProject(scope, project), term('role', states[0])].filter(Boolean).join(t('comma'))
  if (action === 'restore_backup') return states[0] ? `#${states[0]}` : t('sessions.filter.file')
  return h('code', {}, subject)
}

/** @param {Verified} result */
function verdict({ intact, entries, faults, fault_count }) {
  if (intact) return notice('good', 'shield', t('audit.intact', { n: entries }))
  return [notice('bad', 'warning', t('audit.broken', { n: fault_count })), h('pre', { tabindex: 0 }, faults.map(({ kind, ...values }) => term('fault', kind, values)).join('\n'))]
}
