// Buttons and fields.
import { h } from '../dom.js'
import { icon } from './icons.js'
import { reportError } from './toast.js'

/** @import { Attributes, Child } from '../dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * A button that ignores clicks while its action runs, and reports the action's failure.
 * With the look "bare" it shows only its icon. A "quiet" one, which only shows more, may be clicked in quick succession.
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, look?: 'primary' | 'danger' | 'quiet' | 'bare', key?: string}} [options]
 */
export function button(label, action, { icon: name, look, key } = {}) {
  const bare = look === 'bare' ? label : undefined
  const element = h('button', { type: 'button', class: `button ${look ?? ''}`, 'data-key': key, 'aria-label': bare, title: bare },
    name && icon(name), !bare && h('span', {}, label))
  element.addEventListener('click', (event) => {
    // By the second half of a double click, another item's button can have moved under the pointer.
    if (event.detail < 2 || look === 'quiet') whileBusy(element, action).catch(reportError)
  })
  return element
}

/**
 * Runs an action unless the element is busy with one. Disabling the element would drop the focus.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return
  element.ariaBusy = 'true'
  try {
    await action()
  } finally {
    element.ariaBusy = null
  }
}

/**
 * @param {string[][]} options pairs of a value and its label
 * @param {string} value
 * @param {Attributes} attributes
 */
export function select(options, value, attributes) {
  return h('select', attributes, optionsOf(options, value))
}

/**
 * @param {string[][]} options pairs of a value and its label
 * @param {string} value
 */
export function optionsOf(options, value) {
  return options.map(([option, label]) => h('option', { value: option, selected: option === value }, label))
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
  return h('label', { class: 'field' }, h('span', {}, label), control)
}

/** @param {Attributes} attributes */
export function toggle(attributes) {
  return h('input', { type: 'checkbox', role: 'switch', class: 'switch', ...attributes })
}

/**
 * Calls back as the user types, but not in the middle of composing Chinese.
 * @param {HTMLInputElement} input
 * @param {() => unknown} listener
 */
export function onTyped(input, listener) {
  const pause = 60
  let timer = 0
  /** @param {Event} event */
  const typed = (event) => {
    clearTimeout(timer)
    if (!(event instanceof InputEvent && event.isComposing)) timer = setTimeout(() => input.isConnected && listener(), pause)
  }
  input.addEventListener('input', typed)
  input.addEventListener('compositionend', typed)
}
