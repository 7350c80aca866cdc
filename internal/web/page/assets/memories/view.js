// The Memories view: search and filters over a list, beside the memory that is open.
import { api } from '../api.js'
import { h } from '../dom.js'
import { hasCode } from '../errors.js'
import { bindKeys } from '../keys.js'
import { isStep, link, openings, param, setParams } from '../route.js'
import { mayAddTo } from '../team/rights.js'
import { t } from '../text.js'
import { button, onTyped } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { empty } from '../ui/parts.js'
import { act } from './actions.js'
import { detail } from './detail.js'
import { openEditor } from './editor.js'
import { FILTERS, currentFilter, filterBar } from './filters.js'
import { List } from './list.js'
import { search } from './search.js'

/** @param {AbortSignal} signal */
export function memoriesView(signal) {
  const list = new List(signal, open, nothingListed)
  const query = h('input', { type: 'search', value: param('q'), maxlength: 500, placeholder: t('memories.search'), 'aria-label': t('memories.search') })
  const pane = h('div', { class: 'scroller', tabindex: -1 })
  const side = h('section', { class: 'side', 'aria-label': t('detail') }, pane)
  const view = h('div', { class: `split memories ${param('id') && 'open'}` },
    h('section', {},
      h('div', { class: 'toolbar' },
        h('div', { class: 'actions' }, h('div', { class: 'search' }, icon('search'), query, h('kbd', { 'aria-hidden': true }, '/')), addButton()),
        filterBar(signal, () => list.restart())),
      list.bar, list.body),
    side)

  /** @type {import('../../types.js').Entry | undefined} */
  let opened
  const refreshPane = live(pane, signal, async (own) => {
    try {
      opened = param('id') ? await api.show(param('id'), own) : undefined
      return opened && await detail(opened, own, button(t('close'), close, { icon: 'close', look: 'bare', key: 'close' }))
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error
      opened = undefined
      return empty('erase', t('detail.gone'), t('detail.gone.hint'), button(t('close'), close))
    }
  })

  const listShows = () => list.body.checkVisibility()
  /** What a key acts on, which is never a row that the open memory hides. */
  const subjects = () => (listShows() ? list.subjects() : opened?.id === param('id') ? [opened] : [])

  /** @param {string} id */
  function open(id) {
    view.classList.add('open')
    // Where it takes the list's place it is a page of its own, from which Back returns.
    setParams({ id }, { step: !listShows() })
    return showOpen()
  }

  function close() {
    if (!param('id')) return
    if (isStep()) return history.back()
    setParams({ id: '' })
    return showOpen()
  }

  async function showOpen() {
    view.classList.toggle('open', Boolean(param('id')))
    list.markOpen(param('id'))
    await refreshPane()
    pane.scrollTop = 0
    if (!listShows()) pane.focus()
  }

  openings.addEventListener('open', showOpen, { signal })

  // The server reads a large store's texts at the first search, which it can do while the user types.
  query.addEventListener('focus', () => search('-', currentFilter(), false, signal).then(({ whole }) => whole).catch(() => {}), { once: true })
  onTyped(query, () => {
    if (query.value.trim() === param('q')) return
    setParams({ q: query.value.trim() })
    list.restart()
  })
  query.addEventListener('keydown', (event) => {
    if (event.isComposing || !['ArrowDown', 'Enter'].includes(event.key)) return
    event.preventDefault()
    list.body.querySelector('a')?.focus()
  })
  list.body.addEventListener('keydown', (event) => {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
    event.preventDefault()
    list.move(event.key === 'ArrowDown' ? 1 : -1)
  })
  bindKeys(signal, {
    '/': () => query.select(),
    n: () => mayAddTo(param('project')) && openEditor(),
    j: () => list.move(1),
    k: () => list.move(-1),
    x: () => listShows() && list.tick(),
    e: () => act(subjects(), 'edit'),
    p: () => act(subjects(), 'pin', 'unpin'),
    c: () => act(subjects(), 'confirm'),
    Delete: () => act(subjects(), 'trash'),
    Escape: close,
  })
  return view
}

function addButton() {
  return mayAddTo(param('project')) && button(t('memories.new'), () => openEditor(), { icon: 'add', look: 'primary' })
}

function nothingListed() {
  const narrowed = FILTERS.filter(param)
  if (narrowed.length === 0) {
    return empty('memories', t('memories.none'), t('memories.none.hint'),
      addButton(), h('a', { class: 'button', href: link('overview') }, t('memories.import')))
  }
  if (narrowed.length === 1 && param('status') === 'trashed') return empty('trash', t('memories.noTrash'), t('memories.noTrash.hint'))
  return empty('search', t('memories.noMatch'), t('memories.noMatch.hint'),
    param('q') && param('level') !== 'turn' && h('a', { class: 'button', href: link('memories', { q: param('q'), level: 'turn' }) }, t('memories.searchTurns')),
    h('a', { class: 'button', href: link('memories') }, t('memories.clear')))
}
