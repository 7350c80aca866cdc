// The list of memories: a page at a time, with a selection to act on.
import { api } from '../api.js'
import { fill, h } from '../dom.js'
import { param } from '../route.js'
import { mayChange } from '../team/rights.js'
import { t } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { actionButtons } from './actions.js'
import { entryLink, metaLine } from './entry.js'
import { currentFilter } from './filters.js'
import { SEARCH_LIMIT, isWeak, search, wordsOf } from './search.js'

/** @import { Entry } from '../../types.js' */

const PAGE = 50
/** The most that the API gives at once. Past it, a refresh goes back to the first so many. */
const MAX_PAGE = 1000

export class List {
  /** @type {Entry[]} */
  #entries = []
  #total = 0
  #wanted = PAGE
  /** @type {Set<string>} */
  #selected = new Set()
  /** The row that was last ticked, from which a click with Shift reaches. */
  #anchor = 0
  /** The open memory. Back changes the address before it tells the page, and a redrawing can come in between. */
  #openId = param('id')
  #rows = h('ul', { class: 'rows' })
  #open
  #refresh

  bar = h('div', { class: 'bulk' })
  body = h('div', { class: 'scroller' })

  /**
   * @param {AbortSignal} signal
   * @param {(id: string) => void} open
   * @param {() => HTMLElement} whenEmpty
   */
  constructor(signal, open, whenEmpty) {
    this.#open = open
    this.#refresh = live(this.body, signal, async (own) => {
      /** @type {(entries: Entry[], total?: number) => () => import('../dom.js').Child} */
      const drawing = (entries, total = entries.length) => () => {
        this.#entries = entries
        this.#total = total
        this.#selected = new Set(entries.map(({ id }) => id).filter((id) => this.#selected.has(id)))
        this.#rows = h('ul', { class: 'rows', 'aria-label': t('memories') }, entries.map((entry) => this.#row(entry)))
        this.#showSelection()
        return entries.length === 0 ? whenEmpty() : [this.#rows, entries.length < total && this.#moreButton(own)]
      }
      if (!param('q')) return this.#reload(own).then(({ entries, total }) => drawing(entries, total))
      const { first, whole } = await search(param('q'), currentFilter(), Boolean(param('pinned')), own)
      // Somebody waits for a new search, but nobody for the same one again.
      if (first.length > 0 && this.body.ariaBusy && !own.aborted) fill(this.body, drawing(first)())
      return drawing(await whole)
    })
  }

  /** Starts again from the top, after the filter has changed. */
  async restart() {
    this.#wanted = PAGE
    this.#total = 0
    this.#selected.clear()
    await this.#refresh()
    this.body.scrollTop = 0
  }

  /** What a key acts on: the selection, or else the row with the focus, or else the open one. */
  subjects() {
    return this.#selected.size > 0 ? this.#selection() : this.#entries.filter((_, i) => i === this.#cursor())
  }

  /** @param {number} step */
  move(step) {
    this.#rows.children[Math.max(0, this.#cursor() + step)]?.querySelector('a')?.focus()
  }

  tick() {
    this.#rows.children[this.#cursor()]?.querySelector('input')?.click()
  }

  /** @param {string} id or "" to return the focus to the row that was open */
  markOpen(id) {
    if (!id) this.#rows.querySelector('.open')?.querySelector('a')?.focus()
    this.#openId = id
    this.#entries.forEach((entry, i) => this.#rows.children[i].classList.toggle('open', entry.id === id))
  }

  #cursor() {
    const focused = [...this.#rows.children].findIndex((row) => row.contains(document.activeElement))
    return focused >= 0 ? focused : this.#entries.findIndex(({ id }) => id === this.#openId)
  }

  /**
   * @param {AbortSignal} signal
   * @param {number} [offset]
   */
  #load(signal, offset = 0) {
    const pinned = Boolean(param('pinned'))
    return api.list({ ...currentFilter(), pinned, offset, limit: offset ? PAGE : Math.min(this.#wanted, MAX_PAGE) }, signal)
  }

  /**
   * Loads what is listed again, and as many more as have been added, so that no row drops off the end.
   * @param {AbortSignal} signal
   */
  async #reload(signal) {
    const page = await this.#load(signal)
    if (this.#total === 0 || page.total <= Math.max(this.#total, page.entries.length)) return page
    this.#wanted = Math.max(this.#wanted, this.#entries.length + page.total - this.#total)
    return this.#load(signal)
  }

  /** @param {AbortSignal} signal */
  #moreButton(signal) {
    const more = button(t('more'), async () => {
      const { entries, total } = await this.#load(signal, this.#entries.length)
      // A note that an agent has just added pushes the others down by one.
      const known = new Set(this.#entries.map(({ id }) => id))
      const added = entries.filter(({ id }) => !known.has(id))
      this.#entries.push(...added)
      this.#total = total
      this.#wanted = this.#entries.length
      this.#rows.append(...added.map((entry) => this.#row(entry)))
      this.#showSelection()
      more.hidden = this.#entries.length >= total
      if (added.length === 0) {
        this.#wanted += PAGE
        this.#refresh()
      }
    }, { look: 'quiet' })
    const nearing = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && more.click(), { root: this.body, rootMargin: '600px' })
    nearing.observe(more)
    signal.addEventListener('abort', () => nearing.disconnect())
    return h('div', { class: 'more' }, more)
  }

  /** @param {Entry} entry */
  #row(entry) {
    const box = h('input', { type: 'checkbox', 'aria-label': t('memories.select'), 'data-key': `tick ${entry.id}`, disabled: !mayChange(entry) })
    box.addEventListener('click', (event) => this.#ticked(this.#entries.indexOf(entry), box.checked, event.shiftKey))
    const text = entryLink(entry, { words: wordsOf(param('q')) })
    text.addEventListener('click', (event) => {
      if (event.ctrlKey || event.metaKey) return
      event.preventDefault()
      this.#open(entry.id)
    })
    const row = h('li', {}, h('label', {}, box), h('div', { class: 'summary' }, text, metaLine(entry)))
    row.classList.toggle('open', entry.id === this.#openId)
    row.classList.toggle('weak', isWeak(entry))
    if (isWeak(entry) && entry === this.#entries.find(isWeak)) row.prepend(h('h3', {}, t('memories.weak')))
    return row
  }

  /**
   * @param {number} index
   * @param {boolean} on
   * @param {boolean} range
   */
  #ticked(index, on, range) {
    const from = range ? this.#anchor : index
    this.#anchor = index
    this.#select(this.#entries.slice(Math.min(from, index), Math.max(from, index) + 1), on)
  }

  /**
   * @param {Entry[]} entries
   * @param {boolean} on
   */
  #select(entries, on) {
    for (const { id } of entries.filter(mayChange)) this.#selected[on ? 'add' : 'delete'](id)
    this.#showSelection()
  }

  #selection() {
    return this.#entries.filter(({ id }) => this.#selected.has(id))
  }

  #showSelection() {
    this.#rows.querySelectorAll('input').forEach((box, i) => (box.checked = this.#selected.has(this.#entries[i].id)))
    const n = this.#selected.size
    const matches = this.#entries.filter((entry) => !isWeak(entry))
    const choosable = matches.filter(mayChange)
    const all = h('input', { type: 'checkbox', 'aria-label': t('memories.selectAll'), 'data-key': 'all', checked: n > 0, disabled: n + choosable.length === 0 })
    all.indeterminate = n > 0 && choosable.some(({ id }) => !this.#selected.has(id))
    all.addEventListener('change', () => this.#select(all.checked ? choosable : this.#entries, all.checked))
    const total = param('q') ? matches.length : this.#total
    const counted = !param('q') ? 'memories.count' : total < SEARCH_LIMIT ? 'memories.matches' : 'memories.best'
    this.bar.hidden = this.#entries.length === 0
    fill(this.bar,
      h('label', {}, all),
      h('span', { class: 'spacer', role: 'status' }, n > 0 ? t('memories.selected', { n }) : t(counted, { n: total })),
      n > 0 && actionButtons(this.#selection(), { bare: ['edit', 'pin', 'unpin', 'confirm', 'archive', 'restore', 'reinstate', 'trash', 'erase'] }))
  }
}
