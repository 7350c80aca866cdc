// Small pieces that several views share.
import { h } from '../dom.js'
import { ago, date } from '../text.js'
import { icon } from './icons.js'

/** @import { Child } from '../dom.js' */
/** @import { IconName } from './icons.js' */

/**
 * Says why there is nothing to show, and what to do next.
 * @param {IconName} name
 * @param {string} title
 * @param {Child} advice
 * @param {...Child} actions
 */
export function empty(name, title, advice, ...actions) {
  return h('div', { class: 'empty' }, icon(name), h('h3', {}, title), h('p', {}, advice), h('div', { class: 'actions' }, ...actions))
}

/**
 * @param {string} label
 * @param {string} [tone] a class that colours it
 * @param {IconName} [name]
 */
export function badge(label, tone = '', name) {
  return h('span', { class: `badge ${tone}` }, name && icon(name), label)
}

/**
 * @param {'good' | 'warn' | 'bad' | 'info'} tone
 * @param {IconName} name
 * @param {Child} message
 * @param {...Child} actions
 */
export function notice(tone, name, message, ...actions) {
  return h('div', { class: `notice ${tone}` }, icon(name), h('span', {}, message), ...actions)
}

/** @param {string} time */
export function when(time) {
  return h('time', { datetime: time, title: date(time) }, ago(time))
}

/**
 * @param {string} title
 * @param {string} hint
 * @param {...Child} content
 */
export function card(title, hint, ...content) {
  return h('section', { class: 'card', 'aria-label': title }, h('header', {}, h('h2', {}, title), hint && h('p', {}, hint)), ...content)
}

/**
 * A view that is one scrolling column.
 * @param {string} title
 * @param {string} hint
 * @param {...Child} content
 */
export function column(title, hint, ...content) {
  return h('div', { class: 'scroller' }, h('div', { class: 'column' }, h('header', { class: 'heading' }, h('h1', {}, title), h('p', {}, hint)), ...content))
}

/**
 * A table whose last column takes the room that is left.
 * @param {string[]} names
 * @param {Child[][]} rows
 */
export function table(names, rows) {
  return h('table', { class: 'log' },
    h('thead', {}, h('tr', {}, names.map((name) => h('th', {}, name)))),
    h('tbody', {}, rows.map((cells) => h('tr', {}, cells.map((cell) => h('td', {}, cell))))))
}

/**
 * Lists the facts that have a value.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  return h('dl', { class: 'facts' }, pairs.filter(([, value]) => value).map(([name, value]) => [h('dt', {}, name), h('dd', {}, value)]))
}
