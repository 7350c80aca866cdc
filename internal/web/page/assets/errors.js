// Failures, in the page's language. The server's own messages are in English.
import { language } from './appearance.js'
import { h } from './dom.js'
import { t, term } from './text.js'

export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message in the page's language
   * @param {string} [original] the server's words, if the message is a more general one
   */
  constructor(code, message, original) {
    super(message)
    this.code = code
    this.original = original
  }
}

/** @param {{code: string, message: string}} answer */
export function fromServer({ code, message }) {
  return language() === 'en' ? new ApiError(code, message) : new ApiError(code, term('error', code), message)
}

/**
 * @param {unknown} error
 * @param {...string} codes
 */
export const hasCode = (error, ...codes) => error instanceof ApiError && codes.includes(error.code)

/**
 * A handler for `catch`, where the caller knows what a code means for its request.
 * @param {Record<string, string>} messages by code
 * @returns {(error: unknown) => never}
 */
export function reword(messages) {
  return (error) => {
    throw error instanceof ApiError && error.code in messages ? new ApiError(error.code, messages[error.code]) : error
  }
}

/** @param {unknown} error */
export function explain(error) {
  return h('span', {}, error instanceof Error ? error.message : String(error), error instanceof ApiError && error.original && serverWords(error.original))
}

/**
 * Shows a message of the server's: as it is in English, and folded away in another language.
 * @param {string} message
 */
export function serverWords(message) {
  return language() === 'en' ? ` ${message}` : h('details', {}, h('summary', {}, t('error.original')), h('span', { lang: 'en' }, message))
}
