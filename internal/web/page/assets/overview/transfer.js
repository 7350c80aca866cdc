// Import and export.
import { api } from '../api.js'
import { h } from '../dom.js'
import { me } from '../team/rights.js'
import { t } from '../text.js'
import { button, whileBusy } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { card } from '../ui/parts.js'
import { reportError } from '../ui/toast.js'
import { foundList } from './found.js'
import { askToImport } from './import.js'

export function transferCard() {
  const picker = h('input', { type: 'file', hidden: true })
  const choose = button(t('import.choose'), () => picker.click(), { icon: 'upload' })
  picker.addEventListener('change', () => {
    const file = picker.files?.[0]
    picker.value = ''
    if (file) whileBusy(choose, () => upload(file)).catch(reportError)
  })
  /** @type {(format: 'jsonl' | 'markdown') => HTMLElement} */
  const download = (format) => h('a', { class: 'button', href: api.exportAddress(format), download: true }, icon('download'), t(`export.${format}`))
  return card(t('transfer'), t('transfer.hint'), h('div', { class: 'actions' }, choose, picker, download('jsonl'), download('markdown')),
    me.owner && foundList())
}

/** @param {File} file */
async function upload(file) {
  await askToImport(file.name, (options) => api.upload(file, options), await mayLackWrites(file) ? t('import.partial', { name: file.name }) : '')
}

/**
 * Whether a file is an SQLite database that keeps its latest writes in a second file, which an upload leaves behind.
 * @param {File} file
 */
async function mayLackWrites(file) {
  const header = await file.slice(0, 19).text()
  return header.startsWith('SQLite format 3\0') && header.endsWith('\x02')
}
