// Keyboard shortcuts, and the dialog that lists them.
import { h } from './dom.js'
import { t } from './text.js'
import { openDialog } from './ui/dialog.js'

const TYPING = 'textarea, select, input:not([type=checkbox])'

/**
 * Binds single keys, except while the user types or a dialog is open.
 * @param {AbortSignal} signal
 * @param {Record<string, () => unknown>} actions by `KeyboardEvent.key`
 */
export function bindKeys(signal, actions) {
  document.addEventListener('keydown', (event) => {
    const action = actions[event.key]
    const typing = event.target instanceof Element && event.target.matches(TYPING)
    if (!action || typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return
    event.preventDefault()
    action()
  }, { signal })
}

/** @param {number} views how many there are */
export function showKeys(views) {
  const keys = [
    [`1 – ${views}`, t('keys.views')], ['/', t('memories.search')], ['n', t('memories.new')], ['j k', t('keys.move')],
    ['Enter', t('keys.open')], ['x', t('keys.select')], ['e', t('edit')], ['p', t('keys.pin')], ['c', t('confirm')],
    ['Delete', t('trash')], ['u', t('undo')], ['Esc', t('close')], ['?', t('keys')],
  ]
  openDialog({ title: t('keys'), body: h('dl', { class: 'facts' }, keys.map(([key, what]) => [h('dt', {}, h('kbd', {}, key)), h('dd', {}, what)])) })
}
