// The dialog that says why one particular note was not shown.
import { api } from '../api.js'
import { h } from '../dom.js'
import { quoted } from '../memories/entry.js'
import { NOTE_LEVELS, STATUSES } from '../memories/filters.js'
import { isWeak, search } from '../memories/search.js'
import { t } from '../text.js'
import { onTyped } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { reasonFor } from './reasons.js'

const SHOWN = 5

/**
 * @param {import('../../types.js').Moment} moment
 * @param {string} query what was asked at that moment
 */
export function askWhy(moment, query) {
  const closed = new AbortController()
  const text = h('input', { type: 'search', autofocus: true, maxlength: 500, placeholder: t('why.find'), 'aria-label': t('why.find') })
  const answers = h('div', { class: 'listing', role: 'status' })
  onTyped(text, live(answers, closed.signal, async (own) => {
    if (!text.value.trim()) return null
    const { whole } = await search(text.value.trim(), { all_projects: true, levels: NOTE_LEVELS, statuses: STATUSES, tag: '' }, false, own)
    const found = (await whole).filter((entry) => !isWeak(entry)).slice(0, SHOWN)
    const fates = await Promise.all(found.map(({ id }) => api.why(id, moment, own)))
    if (fates.length === 0) return h('p', { class: 'hint' }, t('why.none'))
    return h('ul', { class: 'items' }, fates.map(({ entry, hit }) => h('li', {}, quoted(entry), h('p', { class: 'reason' }, reasonFor(hit)))))
  }))
  text.addEventListener('keydown', (event) => event.key === 'Enter' && event.preventDefault())
  openDialog({ title: t('why'), body: [h('p', { class: 'hint said clamp' }, query), h('div', { class: 'search' }, icon('search'), text), answers] })
    .addEventListener('close', () => closed.abort())
}
