// The stores and transcripts that other tools keep on the server's machine.
import { api } from '../api.js'
import { fill, h } from '../dom.js'
import { explain, inOwnWords } from '../errors.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { badge, notice } from '../ui/parts.js'
import { askToImport } from './import.js'

/** @import { Found } from '../../types.js' */

/** More files of one format than this are offered together. */
const MOST_APART = 4

/**
 * Looking reads every file, so it is done once, and again only when asked for.
 * @type {Promise<Found[]> | undefined}
 */
let looked

export function foundList() {
  const list = h('div', { class: 'stack', 'aria-busy': true })
  async function draw() {
    looked ??= api.found()
    const rows = await looked.then(offers, (error) => notice('warn', 'warning', explain(error)))
    list.ariaBusy = null
    fill(list, rows, h('div', { class: 'actions' }, button(t('found.again'), () => {
      looked = undefined
      return draw()
    }, { icon: 'search', look: 'quiet', key: 'look' })))
  }
  draw()
  return h('section', { class: 'stack', 'aria-label': t('found') }, h('h3', {}, t('found')), list)
}

/** @param {Found[]} found */
function offers(found) {
  if (found.length === 0) return h('p', { class: 'hint' }, t('found.none'))
  const groups = [...Map.groupBy(found, ({ format }) => format)].flatMap(([format, some]) => (format && some.length > MOST_APART ? [some] : some.map((one) => [one])))
  return h('ul', { class: 'items' }, groups.map(offer))
}

/** @param {Found[]} group */
function offer(group) {
  const [{ path, format = '', problem, sessions }] = group
  const name = group.length > 1 ? t('found.files', { n: group.length }) : path
  if (problem) return h('li', {}, h('code', { class: 'said' }, path), notice('warn', 'warning', [t('found.unreadable'), ' ', inOwnWords(problem)]))
  const n = group.reduce((sum, one) => sum + (one.entries ?? one.sessions ?? 0), 0)
  const paths = group.map((one) => one.path)
  return h('li', {}, h('div', { class: 'item' },
    h('div', { class: 'summary' },
      h('code', { class: 'said' }, name),
      h('div', { class: 'meta' }, badge(term('agent', format)), h('span', {}, t(sessions ? 'found.sessions' : 'memories.count', { n })))),
    button(t('found.import'), () => askToImport(term('agent', format), (options) => api.importFound(paths, options)), { icon: 'upload' })))
}
