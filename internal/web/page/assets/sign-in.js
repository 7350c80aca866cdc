// What a browser without a token sees.
import { api } from './api.js'
import { h } from './dom.js'
import { t } from './text.js'
import { field } from './ui/controls.js'
import { messageOf } from './ui/toast.js'

/** @param {() => void} signedIn */
export function signInView(signedIn) {
  const token = h('input', { type: 'password', required: true, autofocus: true, autocomplete: 'off' })
  const problem = h('p', { class: 'notice bad', role: 'alert', hidden: true })
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault()
    api.signIn(token.value).then(signedIn, (error) => {
      problem.hidden = false
      problem.textContent = messageOf(error)
    })
  }
  return h('form', { class: 'card sign-in', submit },
    h('div', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '' }), h('h1', {}, 'Bowhead')),
    h('p', { class: 'hint' }, t('signIn.hint')),
    field(t('signIn.token'), token), problem,
    h('button', { class: 'button primary' }, t('signIn')))
}
