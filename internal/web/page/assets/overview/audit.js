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
function row({ at, action, writer, author, subject, content, project }) {
  const name = action.endsWith('_project') && project ? nameOfProject(subject, project) : h('code', {}, subject)
  return [when(at), term('action', action), author ?? term('writer', writer), content ? h('a', { href: link('memories', { id: subject }) }, content) : name]
}

/** @param {Verified} result */
function verdict({ intact, entries, faults, fault_count }) {
  if (intact) return notice('good', 'shield', t('audit.intact', { n: entries }))
  return [notice('bad', 'warning', t('audit.broken', { n: fault_count })), h('pre', { tabindex: 0 }, faults.map(({ kind, ...values }) => term('fault', kind, values)).join('\n'))]
}
