// Search as you type. Ranked recall knows meaning and word forms but needs whole words;
// finding text matches half a word but does not rank. The list shows both.
import { api } from '../api.js'
import { pause } from '../changes.js'
import { h } from '../dom.js'

/** @import { Entry, Filter } from '../../types.js' */

export const SEARCH_LIMIT = 100
const WEAK_LIMIT = 10

/** More words than this are a question, not something half typed. */
const MAX_LITERAL_WORDS = 6

/** How long the ranked hits wait for the others before they are shown alone. */
const PATIENCE_MS = 120

/** @param {string} query */
export const wordsOf = (query) => query.split(/\s+/).filter(Boolean)

/**
 * Whether only the embedding model put a hit forward. It ranks every note, however far from the query.
 * @param {Entry} entry
 */
export const isWeak = ({ score }) => Boolean(score && !score.matched?.length && !score.date)

/**
 * Returns the ranked hits that hold every word, then other memories that do, then the other hits, the weak ones last.
 * It leaves freshness and the recall records alone. Finding text takes long in a large store, so
 * if that is late, `first` has the ranked hits to show meanwhile.
 * @param {string} query
 * @param {Filter} filter
 * @param {boolean} pinned
 * @param {AbortSignal} signal
 */
export async function search(query, filter, pinned, signal) {
  const words = wordsOf(query.toLowerCase())
  const narrowed = { ...filter, limit: SEARCH_LIMIT }
  const recalling = api.recall(query, narrowed, signal)
  const finding = words.length <= MAX_LITERAL_WORDS ? api.find(query, { ...narrowed, pinned }, signal) : []
  /** @param {Entry} entry */
  const holdsAll = (entry) => words.every((word) => entry.content.toLowerCase().includes(word))
  /** @param {[Entry[], Entry[]]} results */
  const merge = ([ranked, literal]) => {
    const byId = new Map([...ranked.filter(holdsAll), ...literal, ...ranked].map((entry) => [entry.id, entry]))
    // What holds the text is a match, whatever its score.
    const hits = [...byId.values()].filter((entry) => !pinned || entry.pinned).map((entry) => (holdsAll(entry) ? { ...entry, score: undefined } : entry))
    return [...hits.filter((entry) => !isWeak(entry)), ...hits.filter(isWeak).slice(0, WEAK_LIMIT)].slice(0, SEARCH_LIMIT)
  }
  const whole = Promise.all([recalling, finding]).then(merge)
  const early = Promise.all([recalling, pause(PATIENCE_MS)]).then(([ranked]) => merge([ranked, []]))
  return { first: await Promise.race([whole.then(() => []), early]), whole }
}

const EXCERPT = 400

/**
 * The part of a text that a row has room for, with the words marked.
 * @param {string} text
 * @param {string[]} words
 */
export function excerpt(text, words) {
  if (words.length === 0) return text.slice(0, EXCERPT)
  const pattern = new RegExp(`(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`, 'i')
  const first = text.search(pattern)
  const shown = first > 120 ? `…${text.slice(first - 40, first + EXCERPT).replace(/^[\udc00-\udfff]/, '')}` : text.slice(0, EXCERPT)
  return shown.split(pattern).map((part, i) => (i % 2 ? h('mark', {}, part) : part))
}
