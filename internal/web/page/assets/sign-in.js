// What a browser without a token sees.
import { api } from './api.js'
import { fill, h } from './dom.js'
import { explain, hasCode } from './errors.js'
import { t } from './text.js'
import { field } from './ui/controls.js'

/**
 * Takes a token, or the line with a URL that `bowhead serve` prints.
 * @param {string} pasted
 */
function tokenIn(pasted) {
  return new URLSearchParams(/\?([^\s#"']*)/.exec(pasted)?.[1]).get('token') ?? pasted
}

/** @param {() => void} signedIn */
export function signInView(signedIn) {
  const token = h('input', { type: 'password', required: true, autofocus: true, autocomplete: 'off' })
  const problem = h('div', { class: 'notice bad', role: 'alert', hidden: true })
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault()
    api.signIn(tokenIn(token.value)).then(signedIn, (error) => {
      problem.hidden = false
      fill(problem, hasCode(error, 'unauthorized') ? t('signIn.refused') : explain(error))
    })
  }
  return h('form', { class: 'card sign-in', submit },
    h('div', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '' }), h('h1', {}, 'Bowhead')),
    h('p', { class: 'hint' }, t('signIn.hint')),
    field(t('signIn.token'), token), problem,
    h('button', { class: 'button primary' }, t('signIn')))
}
