// Import, with a look at what it would do first, and export.
import { api } from '../api.js'
import { h } from '../dom.js'
import { number, t, term } from '../text.js'
import { button, whileBusy } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { icon } from '../ui/icons.js'
import { card, facts } from '../ui/parts.js'
import { reportChange, reportError } from '../ui/toast.js'

export function transferCard() {
  const picker = h('input', { type: 'file', hidden: true })
  const choose = button(t('import.choose'), () => picker.click(), { icon: 'upload' })
  picker.addEventListener('change', () => {
    const file = picker.files?.[0]
    picker.value = ''
    if (file) whileBusy(choose, () => preview(file)).catch(reportError)
  })
  /** @type {(format: 'jsonl' | 'markdown') => HTMLElement} */
  const download = (format) => h('a', { class: 'button', href: api.exportAddress(format), download: true }, icon('download'), t(`export.${format}`))
  return card(t('transfer'), t('transfer.hint'), h('div', { class: 'actions' }, choose, picker, download('jsonl'), download('markdown')))
}

/** @param {File} file */
async function preview(file) {
  const { imported, global, projects, reasons } = await api.upload(file, true)
  /** @type {(label: string, n: number) => [string, string]} */
  const count = (label, n) => [label, n > 0 ? number(n) : '']
  const run = async () => reportChange(t('import.done', { n: (await api.upload(file, false)).imported }))
  openDialog({
    title: t('import.title', { name: file.name }),
    body: [
      h('p', {}, imported > 0 ? t('import.would', { n: imported }) : t('import.nothing')),
      facts([
        ...Object.entries(projects ?? {}).map(([name, n]) => count(name, n)),
        count(t('global'), global),
        ...Object.entries(reasons ?? {}).map(([reason, n]) => count(t('import.skipped', { reason: term('skipped', reason) }), n)),
      ]),
    ],
    action: imported > 0 ? { label: t('import'), run } : undefined,
  })
}
