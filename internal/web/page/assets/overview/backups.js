// The store's backups.
import { ApiError, api } from '../api.js'
import { h } from '../dom.js'
import { bytes, t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { card, table, when } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { Backup } from '../../types.js' */

const SHOWN = 5

/** @param {AbortSignal} signal */
export function backupsCard(signal) {
  const content = h('div', { class: 'stack' })
  const backUp = async () => reportChange(t('backups.made', { number: (await api.backUp()).number }))
  live(content, signal, async (own) => {
    try {
      const backups = await api.backups(own)
      return [
        backups.length === 0 ? h('p', { class: 'hint' }, t('backups.none')) : table(['#', t('audit.when'), t('backups.reason'), t('backups.size')], backups.slice(0, SHOWN).map(row)),
        h('div', { class: 'actions' },
          button(t('backups.make'), backUp, { icon: 'archive', key: 'back up' }),
          backups.length > 0 && h('span', { class: 'hint' }, t('backups.restore', { n: backups.length }))),
      ]
    } catch (error) {
      // On a team server, and on PostgreSQL, backups are somebody else's work. The answer says whose.
      if (error instanceof ApiError && ['forbidden', 'invalid'].includes(error.code)) return h('p', { class: 'hint' }, error.message)
      throw error
    }
  })
  return card(t('backups'), t('backups.hint'), content)
}

/** @param {Backup} backup */
function row({ number, at, reason, bytes: size }) {
  return [number, when(at), term('backup', reason), bytes(size)]
}
