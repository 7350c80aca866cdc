// A card labels its lines in English, for the model.
import { t } from '../text.js'

/** @type {Record<string, import('../text.js').Key>} */
const LABELS = { User: 'speaker.user', Agent: 'speaker.assistant', Changed: 'card.changed', Failed: 'card.failed' }

/**
 * A card's lines, each with its label in the page's words, or with none.
 * @param {string} card
 */
export function linesOf(card) {
  return card.split('\n').map((line) => {
    const [, label = '', said] = /^(\w+): (.*)/s.exec(line) ?? []
    return Object.hasOwn(LABELS, label) ? { label: t(LABELS[label]), said } : { label: '', said: line }
  })
}

/** @param {string} card */
export const cardText = (card) => linesOf(card).map((line) => (line.label ? t('card.line', line) : line.said)).join('\n')
