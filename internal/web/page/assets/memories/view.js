// The Memories view: search and filters over a list, beside the memory that is open.
import { ApiError } from '../api.js'
import { h } from '../dom.js'
import { bindKeys } from '../keys.js'
import { link, param, setParams } from '../route.js'
import { t } from '../text.js'
import { button, onTyped } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { empty } from '../ui/parts.js'
import { act } from './actions.js'
import { detail } from './detail.js'
import { openEditor } from './editor.js'
import { FILTERS, filterBar } from './filters.js'
import { List } from './list.js'

/** @param {AbortSignal} signal */
export function memoriesView(signal) {
  const list = new List(signal, open, nothingListed)
  const query = h('input', { type: 'search', value: param('q'), maxlength: 500, placeholder: t('memories.search'), 'aria-label': t('memories.search') })
  const pane = h('div', { class: 'scroller', tabindex: -1 })
  const side = h('section', { class: 'side', 'aria-label': t('detail') }, pane)
  const view = h('div', { class: 'split memories' },
    h('section', {},
      h('div', { class: 'toolbar' },
        h('div', { class: 'actions' }, h('div', { class: 'search' }, icon('search'), query, h('kbd', { 'aria-hidden': true }, '/')), addButton()),
        filterBar(signal, () => list.restart())),
      list.bar, list.body),
    side)

  const refreshPane = live(pane, signal, async (own) => {
    view.classList.toggle('open', Boolean(param('id')))
    if (!param('id')) return null
    const closer = button(t('close'), close, { icon: 'close', look: 'bare', key: 'close' })
    return detail(param('id'), own, closer).catch((error) => {
      if (!(error instanceof ApiError && error.code === 'not_found')) throw error
      return empty('erase', t('detail.gone'), t('detail.gone.hint'), button(t('close'), close))
    })
  })

  /** @param {string} id */
  async function open(id) {
    setParams({ id })
    list.markOpen(id)
    await refreshPane()
    pane.scrollTop = 0
    if (!list.body.checkVisibility()) pane.focus()
  }

  function close() {
    if (!param('id')) return
    view.classList.remove('open')
    list.move(0)
    open('')
  }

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
    n: () => openEditor(),
    j: () => list.move(1),
    k: () => list.move(-1),
    x: () => list.tick(),
    e: () => act(list.subjects(), 'edit'),
    p: () => act(list.subjects(), 'pin', 'unpin'),
    c: () => act(list.subjects(), 'confirm'),
    Delete: () => act(list.subjects(), 'trash'),
    Escape: close,
  })
  return view
}

function addButton() {
  return button(t('memories.new'), () => openEditor(), { icon: 'add', look: 'primary' })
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
