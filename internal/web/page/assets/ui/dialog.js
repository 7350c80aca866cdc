// Modal dialogs.
import { h } from '../dom.js'
import { t } from '../text.js'
import { button, whileBusy } from './controls.js'
import { messageOf } from './toast.js'

/**
 * Opens a dialog. If its action fails it stays open with the reason, so nothing typed is lost.
 * @param {object} options
 * @param {string} options.title
 * @param {import('../dom.js').Child} options.body
 * @param {{label: string, danger?: boolean, run: () => Promise<unknown>}} [options.action]
 */
export function openDialog({ title, body, action }) {
  const problem = h('p', { class: 'notice bad', role: 'alert', hidden: true })
  const dismiss = button(t(action ? 'cancel' : 'close'), () => dialog.close())
  dismiss.autofocus = action?.danger ?? !action
  const submit = action && h('button', { class: `button ${action.danger ? 'danger' : 'primary'}` }, action.label)
  const form = h('form', {}, h('h2', {}, title), body, problem, h('footer', {}, dismiss, submit))
  const dialog = h('dialog', { 'aria-label': title }, form)

  dialog.addEventListener('close', () => dialog.remove())
  form.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) form.requestSubmit()
  })
  form.addEventListener('submit', async (event) => {
    event.preventDefault()
    try {
      await whileBusy(submit ?? dismiss, async () => {
        await action?.run()
        dialog.close()
      })
    } catch (error) {
      problem.hidden = false
      problem.textContent = messageOf(error)
    }
  })
  document.body.append(dialog)
  dialog.showModal()
}
