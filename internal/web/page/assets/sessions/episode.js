// An episode: its card, the files that it changed, and its errors with their fixes.
import { h } from '../dom.js'
import { link } from '../route.js'
import { t } from '../text.js'
import { icon } from '../ui/icons.js'
import { linesOf } from './card.js'

/** @import { Episode, Failure } from '../../types.js' */

const SHOWN_FILES = 6
const SHOWN_FAILURES = 3

/** @param {Episode} episode */
export function episodeBody({ id, card, files, failures }) {
  return [
    h('div', { class: 'lines' }, linesOf(card).map(({ label, said }) => [h('span', { class: 'hint' }, label), h('p', { class: 'said' }, said)])),
    files.length > 0 && h('div', { class: 'meta files' }, icon('file'), files.slice(0, SHOWN_FILES).map(fileLink)),
    files.length > SHOWN_FILES && h('details', { 'data-key': `files ${id}` },
      h('summary', {}, t('sessions.moreFiles', { n: files.length - SHOWN_FILES })), h('div', { class: 'meta files' }, files.slice(SHOWN_FILES).map(fileLink))),
    ...failures.slice(0, SHOWN_FAILURES).map(failure),
    failures.length > SHOWN_FAILURES && h('details', { 'data-key': `failures ${id}` },
      h('summary', {}, t('sessions.moreErrors', { n: failures.length - SHOWN_FAILURES })), h('div', { class: 'stack' }, failures.slice(SHOWN_FAILURES).map(failure))),
  ]
}

/** @param {string} file */
const fileLink = (file) => h('a', { href: link('sessions', { file }), title: file }, h('code', {}, file))

/** @param {Failure} one */
function failure({ command, error, passed, files = [], ran = [] }) {
  /** @type {(label: import('../text.js').Key, names: string[]) => import('../dom.js').Leaf[]} */
  const after = (label, names) => (names.length > 0 ? [' ', t(label), ...names.flatMap((name) => [' ', h('code', {}, name)])] : [])
  return h('div', { class: 'failure' },
    h('p', { class: 'said clamp' }, h('code', {}, `$ ${command}`, error && h('span', { class: 'error' }, `\n${error}`))),
    h('p', { class: `said ${passed ? 'fixed' : 'hint'}` },
      t(passed ? 'sessions.passed' : 'sessions.unfixed'), after('sessions.changed', files), after('sessions.ran', ran), after('sessions.ranAs', passed && passed !== command ? [passed] : [])))
}
