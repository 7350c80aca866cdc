// What the user is told when a note has changed since the page showed it.
import { api } from '../api.js'
import { announceChange } from '../changes.js'
import { h } from '../dom.js'
import { t } from '../text.js'
import { openDialog } from '../ui/dialog.js'
import { quoted } from './entry.js'

/** @import { Entry } from '../../types.js' */

/** Of more notes than this, the user finds the changed ones in the list. */
const MOST_LOOKED_UP = 20

/** @param {Entry[]} entries those that an action was refused for */
export async function showNewer(entries) {
  announceChange()
  const now = entries.length > MOST_LOOKED_UP ? [] : await Promise.all(entries.map(({ id }) => api.show(id)))
  const changed = now.filter((entry, i) => entry.updated_at !== entries[i].updated_at)
  openDialog({
    title: t('stale.title'),
    body: [h('p', {}, t('stale.hint')), h('ul', { class: 'items listing' }, changed.map((entry) => h('li', {}, quoted(entry))))],
  })
}
