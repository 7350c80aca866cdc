// What the list is narrowed to. The address holds it all.
import { api, scope } from '../api.js'
import { h } from '../dom.js'
import { param, setParams } from '../route.js'
import { number, t, term } from '../text.js'
import { select } from '../ui/controls.js'
import { live } from '../ui/live.js'

export const NOTE_LEVELS = ['fact', 'lesson', 'project', 'topic', 'rules', 'user', 'soul']
export const STATUSES = ['active', 'stale', 'archived', 'superseded', 'trashed']
export const FILTERS = ['q', 'level', 'status', 'tag', 'pinned']

/** @returns {import('../../types.js').Filter} */
export function currentFilter() {
  const status = param('status') || 'active'
  // The trash holds turns too, and must not seem empty while it does.
  const levels = status === 'trashed' ? [...NOTE_LEVELS, 'turn'] : NOTE_LEVELS
  return {
    all_projects: scope().all_projects,
    levels: param('level') ? [param('level')] : levels,
    statuses: status === 'all' ? STATUSES : [status],
    tag: param('tag'),
  }
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} changed
 */
export function filterBar(signal, changed) {
  /** @type {(name: 'level' | 'status' | 'tag', options: string[][]) => HTMLSelectElement} */
  const filter = (name, options) => select(options, param(name), {
    'aria-label': t(name),
    'data-key': name,
    change: (event) => {
      setParams({ [name]: event.target.value })
      changed()
    },
  })
  const pinned = h('input', {
    type: 'checkbox',
    checked: Boolean(param('pinned')),
    change: () => {
      setParams({ pinned: pinned.checked ? '1' : '' })
      changed()
    },
  })
  const tags = h('span', { class: 'tags' }, filter('tag', [['', t('memories.anyTag')]]))
  live(tags, signal, async (own) => {
    const known = await api.tags(own).catch(() => [])
    const options = known.map(({ tag, count }) => [tag, `${tag} (${number(count)})`])
    if (param('tag') && !known.some(({ tag }) => tag === param('tag'))) options.unshift([param('tag'), param('tag')])
    return filter('tag', [['', t('memories.anyTag')], ...options])
  })
  return h('div', { class: 'filters' },
    filter('level', [['', t('memories.allNotes')], ...[...NOTE_LEVELS, 'turn'].map((level) => [level, term('level', level)])]),
    filter('status', [...STATUSES.map((status) => [status === 'active' ? '' : status, term('status', status)]), ['all', t('memories.anyStatus')]]),
    tags,
    h('label', { class: 'check' }, pinned, t('pinned')))
}
