// The store's backups, and going back to one.
import { api } from '../api.js'
import { h } from '../dom.js'
import { hasCause } from '../errors.js'
import { bytes, date, number, t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { live } from '../ui/live.js'
import { badge, card, facts, notice } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { Backup } from '../../types.js' */

/** @param {AbortSignal} signal */
export function backupsCard(signal) {
  const content = h('div', { class: 'stack' })
  const backUp = async () => reportChange(t('backups.made', { number: (await api.backUp()).number }))
  let elsewhere = false
  live(content, signal, async (own) => {
    const backups = elsewhere ? [] : await api.backups(own).catch((error) => {
      elsewhere = hasCause(error, 'backups.elsewhere')
      return elsewhere ? [] : Promise.reject(error)
    })
    if (elsewhere) return h('p', { class: 'hint' }, t('backups.elsewhere'))
    return [
      h('p', { class: 'hint' }, t('backups.hint')),
      backups.length === 0 ? h('p', { class: 'hint' }, t('backups.none')) : h('ul', { class: 'items backups', 'data-key': 'backups' }, backups.map(row)),
      h('div', { class: 'actions' }, button(t('backups.make'), backUp, { icon: 'archive', key: 'back up' })),
    ]
  })
  return card(t('backups'), '', content)
}

/** @param {Backup} backup */
const holdings = ({ notes, turns }) => t('backups.holds', { notes, turns })

/** @param {Backup} backup */
function row(backup) {
  return h('li', {}, h('div', { class: 'item' },
    h('div', { class: 'meta' },
      h('strong', {}, `#${backup.number}`), h('time', { datetime: backup.at }, date(backup.at)),
      badge(term('backup', backup.reason), backup.reason === 'suspect' ? 'bad' : ''), h('span', {}, holdings(backup)), h('span', {}, bytes(backup.bytes))),
    button(t('restore'), () => askToRestore(backup), { icon: 'undo', key: `restore ${backup.number}` })))
}

/** @param {Backup} backup */
async function askToRestore(backup) {
  const { intact, changed } = await api.restoreBackup(backup.number, true)
  const run = async () => {
    const { undo } = await api.restoreBackup(backup.number, false)
    reportChange(t('backups.restored', { number: backup.number }), undo && (() => api.restoreBackup(undo.number, false)))
  }
  openDialog({
    title: t('backups.restore.title', { number: backup.number }),
    body: [
      facts([[t('audit.when'), date(backup.at)], [t('backups.content'), holdings(backup)], [t('backups.changed'), number(changed)]]),
      !intact && notice('bad', 'warning', t('backups.notIntact')),
      h('p', {}, t('backups.restore.hint')),
    ],
    action: { label: t('backups.restore'), danger: true, run },
  })
}
