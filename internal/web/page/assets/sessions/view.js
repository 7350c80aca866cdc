// The Sessions view: the project's work by day and branch.
import { api, hostSession } from '../api.js'
import { h } from '../dom.js'
import { bindKeys } from '../keys.js'
import { link, param, setParams } from '../route.js'
import { date, t } from '../text.js'
import { button, onTyped } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { column, empty } from '../ui/parts.js'
import { episodeBody } from './episode.js'
import { branchLink, sessionBadges } from './parts.js'
import { sessionView } from './session.js'

/** @import { Session } from '../../types.js' */

const PAGE = 20
/** How many of a session's episodes the timeline shows. */
const CARDS = 3

/** @param {AbortSignal} signal */
export function sessionsView(signal) {
  if (param('session')) return sessionView(signal, param('session'))
  const timeline = h('div', { class: 'stack' })
  const branches = h('datalist', { id: 'branches' })
  let listed = PAGE
  const refresh = live(timeline, signal, async (own) => {
    const sessions = await api.sessions({ text: param('q'), file: param('file'), branch: param('branch'), cards: CARDS, limit: listed }, own)
    for (const { branch } of sessions) {
      if (branch && ![...branches.options].some(({ value }) => value === branch)) branches.append(h('option', { value: branch }))
    }
    // An erased session stays as a bare id, so that its host cannot send it again.
    const shown = sessions.filter(({ id, episodes, memory }) => episodes > 0 || !memory.on || id === hostSession)
    const more = sessions.length === listed && button(t('more'), () => {
      listed += PAGE
      return refresh()
    }, { look: 'quiet', key: 'more' })
    return shown.length > 0 || more ? [...[...Map.groupBy(shown, dayOf)].map(daySection), more] : nothingListed()
  })

  /** @type {(name: 'q' | 'file' | 'branch') => HTMLInputElement} */
  const filter = (name) => {
    const label = t(`sessions.filter.${name}`)
    const input = h('input', { type: 'search', value: param(name), maxlength: 300, placeholder: label, 'aria-label': label, list: name === 'branch' ? branches.id : undefined })
    onTyped(input, () => {
      setParams({ [name]: input.value.trim() })
      listed = PAGE
      refresh()
    })
    return input
  }
  const query = filter('q')
  bindKeys(signal, { '/': () => query.select() })
  return column(t('sessions'), t('sessions.hint'),
    h('div', { class: 'session-filters' },
      h('div', { class: 'search' }, icon('search'), query, h('kbd', { 'aria-hidden': true }, '/')),
      h('div', { class: 'search' }, icon('file'), filter('file')),
      h('div', { class: 'search' }, icon('branch'), filter('branch'), branches)),
    timeline)
}

/** @param {Session} session */
const lastActive = (session) => session.last_turn_at ?? session.created_at

/** @param {Session} session */
const dayOf = (session) => date(lastActive(session), { dateStyle: 'full' })

/** @param {[string, Session[]]} group */
function daySection([day, sessions]) {
  const byBranch = Map.groupBy(sessions, ({ branch, cards }) => cards?.at(-1)?.branch ?? branch)
  return h('section', { class: 'stack day', 'aria-label': day }, h('h2', {}, day),
    [...byBranch].map(([branch, some]) => h('div', { class: 'stack lane' }, branch && h('h3', {}, branchLink(branch)), some.map(sessionCard))))
}

/** @param {Session} session */
function sessionCard(session) {
  const { id, title, episodes, matching = 0, cards = [] } = session
  const href = link('sessions', { session: id })
  return h('article', { class: 'card session', 'data-key': `session ${id}`, 'aria-current': id === hostSession || undefined },
    h('header', {},
      h('a', { class: 'title said clamp', href, 'data-key': `open ${id}` }, title ?? id),
      h('div', { class: 'meta' },
        sessionBadges(session),
        h('time', { datetime: lastActive(session) }, date(lastActive(session), { timeStyle: 'short' })),
        h('span', {}, t('sessions.episodes', { n: episodes })),
        matching > cards.length && h('a', { href }, t('sessions.earlier', { n: matching - cards.length })))),
    cards.length > 0 && h('ol', { class: 'items' }, cards.map((episode) => h('li', { 'data-key': `episode ${episode.id}` }, episodeBody(episode)))))
}

function nothingListed() {
  if (!['q', 'file', 'branch'].some(param)) return empty('sessions', t('sessions.none'), t('sessions.none.hint'))
  return empty('search', t('memories.noMatch'), t('memories.noMatch.hint'), h('a', { class: 'button', href: link('sessions') }, t('memories.clear')))
}
