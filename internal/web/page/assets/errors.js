// Failures, in the page's language and with its labels.
import { language } from './appearance.js'
import { causeOf } from './causes.js'
import { h } from './dom.js'
import { t, term } from './text.js'

/** The server's answer to a request that failed. Its message is in the server's words. */
export class ApiError extends Error {
  /** @param {{code: string, message: string}} answer */
  constructor({ code, message }) {
    super(message)
    this.code = code
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code)

/**
 * @param {unknown} error
 * @param {import('./text.js').Key} phrase
 */
export const hasCause = (error, phrase) => error instanceof ApiError && causeOf(error.message)?.phrase === phrase

/** @param {unknown} error */
export function explain(error) {
  if (error instanceof ApiError) return inOwnWords(error.message, term('error', error.code))
  return h('span', {}, error instanceof Error ? error.message : String(error))
}

/**
 * Words a message of the server's. One that the page does not know is shown as it is in English, and folded away in another language.
 * @param {string} message
 * @param {string} [general] what to say above the fold
 */
export function inOwnWords(message, general) {
  const cause = causeOf(message)
  if (!cause) return h('span', {}, language() === 'en' ? message : [general, folded(message)])
  const role = term('role', String(cause.values.role))
  return h('span', {}, t(cause.phrase, { ...cause.values, role }), !cause.saysAll && folded(message))
}

/** @param {string} message */
export function folded(message) {
  return h('details', { 'data-key': `original ${message}` }, h('summary', {}, t('error.original')), h('span', { lang: 'en' }, message))
}
