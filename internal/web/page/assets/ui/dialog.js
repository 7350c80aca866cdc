// Modal dialogs.
import { fill, h } from '../dom.js'
import { explain } from '../errors.js'
import { t } from '../text.js'
import { button, whileBusy } from './controls.js'

/**
 * Opens a dialog. If its action fails it stays open with the reason, so nothing typed is lost.
 * @param {object} options
 * @param {string} options.title
 * @param {import('../dom.js').Child} options.body
 * @param {{label: string, danger?: boolean, run: () => Promise<unknown>}} [options.action]
 * @param {() => void} [options.dismissed] follows a click on Cancel, but not Esc
 */
export function openDialog({ title, body, action, dismissed }) {
  const problem = h('div', { class: 'notice bad', role: 'alert', hidden: true })
  const dismiss = button(t(action ? 'cancel' : 'close'), () => {
    dismissed?.()
    dialog.close()
  })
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
      fill(problem, explain(error))
    }
  })
  document.body.append(dialog)
  dialog.showModal()
  return dialog
}
