// The Recalls view: sessions, beside the timeline of what a model was shown in one of them.
import { api } from '../api.js'
import { h } from '../dom.js'
import { nameOfProject } from '../projects.js'
import { link, param } from '../route.js'
import { t } from '../text.js'
import { button, toggle } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { badge, when } from '../ui/parts.js'
import { reportChange, reportError } from '../ui/toast.js'
import { timeline } from './timeline.js'
import { tryBox } from './try.js'

/** @import { Session } from '../../types.js' */

const PAGE = 50
/** In the address: every session together. No session's id is empty or has a space. */
const EVERY = 'all sessions'

/** Kept between drawings, so that opening an old session does not shorten the list. */
let listed = PAGE

/** @param {AbortSignal} signal */
export function recallsView(signal) {
  const id = param('session') === EVERY ? '' : param('session')
  const list = h('div', { class: 'scroller' })
  const heading = h('header', { class: 'heading' })
  const refresh = live(list, signal, async (own) => {
    const sessions = await api.sessions(listed, own)
    const more = button(t('more'), () => {
      listed += PAGE
      return refresh()
    }, { look: 'quiet' })
    return h('div', { class: 'sessions' },
      h('a', { href: link('recalls', { session: EVERY }), 'data-key': 'every', 'aria-current': !id },
        h('strong', {}, t('recalls.all')), h('div', { class: 'meta' }, t('recalls.all.hint'))),
      sessions.map((session) => sessionLink(session, session.id === id)),
      sessions.length === listed && more)
  })
  live(heading, signal, async (own) => {
    if (!id) return [h('h1', {}, t('recalls')), h('p', {}, t('recalls.hint'))]
    const [sessions, status] = await Promise.all([api.sessions(listed, own), api.status({ session: id }, own)])
    return [h('h1', { class: 'said clamp' }, sessions.find((session) => session.id === id)?.title ?? id), memorySwitch(id, status.on)]
  })

  return h('div', { class: `split recalls ${param('session') ? 'open' : ''}` },
    h('section', { 'aria-label': t('recalls.sessions') }, h('h2', {}, t('recalls.sessions')), list),
    h('section', { 'aria-label': t('recalls.timeline') }, h('div', { class: 'scroller' }, h('div', { class: 'column' },
      h('a', { class: 'back', href: link('recalls') }, icon('back'), t('recalls.sessions')),
      heading, tryBox(signal, id), timeline(signal, id)))))
}

/**
 * @param {Session} session
 * @param {boolean} current
 */
function sessionLink(session, current) {
  return h('a', { href: link('recalls', { session: session.id }), 'data-key': `session ${session.id}`, 'aria-current': current },
    h('span', { class: 'said clamp' }, session.title ?? session.id),
    h('div', { class: 'meta' },
      when(session.last_turn_at ?? session.created_at),
      !param('project') && h('bdi', {}, nameOfProject(session.scope)),
      !session.memory.on && badge(t('recalls.off'), 'warn')))
}

/**
 * @param {string} id
 * @param {boolean} on
 */
function memorySwitch(id, on) {
  const control = toggle({
    checked: on,
    'data-key': 'switch',
    change: () => api.switchSession(id, control.checked).then(
      (now) => reportChange(control.checked && now.why_off ? now.why_off : t(now.on ? 'recalls.nowOn' : 'recalls.nowOff')),
      (error) => {
        control.checked = on
        reportError(error)
      }),
  })
  return h('div', { class: 'actions' }, h('label', { class: 'check' }, control, t('recalls.switch')), h('span', { class: 'spacer' }), h('code', { class: 'hint said' }, id))
}
