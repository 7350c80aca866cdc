// One session: its episodes and conversation, with what the model was shown along the way.
import { api } from '../api.js'
import { fill, h } from '../dom.js'
import { hasCode } from '../errors.js'
import { askToErase, askToEraseSession } from '../memories/erase.js'
import { recordCard, withVersions } from '../recalls/record.js'
import { tryBox } from '../recalls/try.js'
import { link } from '../route.js'
import { date, t, term } from '../text.js'
import { button, toggle } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { empty } from '../ui/parts.js'
import { reportChange, reportError } from '../ui/toast.js'
import { episodeBody } from './episode.js'
import { placeEvents } from './events.js'
import { branchLink, sessionBadges } from './parts.js'

/** @import { Entry, Episode, Session, SessionDetail } from '../../types.js' */
/** @import { Recalled } from '../recalls/record.js' */
/** @import { Event } from './events.js' */

/** How many of the latest episodes are drawn at first, and how many more at a time. */
const PAGE = 30
/** The most that the API gives at once. */
const MOST_RECORDS = 1000

/**
 * @param {AbortSignal} signal
 * @param {string} id
 */
export function sessionView(signal, id) {
  const heading = h('header', { class: 'heading' })
  const story = h('div', { class: 'stack' })
  /** The first episode that is drawn. It stays put as new ones come. */
  let first = Infinity
  const refresh = live(story, signal, async (own) => {
    const [{ session, episodes, turns }, page] = await Promise.all([load(id, own), api.records(id, MOST_RECORDS, own)])
    const recalled = await withVersions(page, own)
    const events = placeEvents(turns, page.records.toReversed(), page.switches ?? [])
    /** @param {string} turn */
    const after = (turn) => (events.get(turn) ?? []).map((event) => drawEvent(event, recalled))
    const byId = new Map(turns.map((turn) => [turn.id, turn]))
    first = Math.min(first, Math.max(0, episodes.length - PAGE))
    const earlier = button(t('sessions.earlier', { n: first }), () => {
      first = Math.max(0, first - PAGE)
      return refresh()
    }, { look: 'quiet', key: 'earlier' })
    return () => {
      fillHeading(heading, session, episodes.length + page.records.length > 0)
      if (episodes.length + events.size === 0) return empty('sessions', t('sessions.empty'), t('sessions.empty.hint'))
      return [
        ...first > 0 ? [earlier] : after(''),
        ...episodes.slice(first).map((episode) => episodeCard(episode, episode.turns.flatMap((turn) => byId.get(turn) ?? []), after)),
      ]
    }
  })
  return h('div', { class: 'scroller' }, h('div', { class: 'column' },
    h('a', { class: 'back', href: link('sessions') }, icon('back'), t('sessions')), heading, tryBox(signal, id), story))
}

/**
 * A session is stored with its first turn, and can have recall records before that.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<SessionDetail>}
 */
function load(id, signal) {
  return api.session(id, signal).catch(async (error) => {
    if (!hasCode(error, 'not_found')) throw error
    return { session: { id, created_at: '', branch: '', episodes: 0, memory: await api.status({ session: id }, signal) }, episodes: [], turns: [] }
  })
}

/**
 * @param {HTMLElement} heading
 * @param {Session} session
 * @param {boolean} erasable
 */
function fillHeading(heading, session, erasable) {
  const { id, title, branch, created_at, memory } = session
  const control = toggle({
    checked: memory.on,
    'data-key': 'switch',
    change: () => api.switchSession(id, control.checked).then(
      (now) => reportChange(t(now.on ? 'sessions.nowOn' : control.checked ? 'sessions.keptOff' : 'sessions.nowOff')),
      (error) => {
        control.checked = memory.on
        reportError(error)
      }),
  })
  fill(heading,
    h('h1', { class: 'said clamp' }, title ?? id),
    h('div', { class: 'meta' }, sessionBadges(session), branch && branchLink(branch), created_at && h('span', {}, date(created_at)), h('code', {}, id)),
    h('div', { class: 'actions' },
      h('label', { class: 'check' }, control, t('sessions.switch')),
      h('span', { class: 'spacer' }),
      erasable && button(t('sessions.erase'), () => askToEraseSession(id), { icon: 'erase', key: 'erase session' })))
}

/**
 * @param {Episode} episode
 * @param {Entry[]} turns
 * @param {(turn: string) => HTMLElement[]} after
 */
function episodeCard(episode, turns, after) {
  return h('section', { class: 'card episode', 'data-key': `episode ${episode.id}` },
    h('div', { class: 'meta' },
      h('time', { datetime: episode.started_at }, date(episode.started_at)),
      episode.branch && branchLink(episode.branch),
      h('span', { class: 'spacer' }),
      button(t('sessions.eraseEpisode'), () => askToErase(turns), { icon: 'erase', look: 'bare', key: `erase ${episode.id}` })),
    episodeBody(episode),
    h('div', { class: 'stack conversation' }, turns.map((turn) => [turnFold(turn), ...after(turn.id)])))
}

/** @param {Entry} turn */
function turnFold({ id, speaker = '', content }) {
  return h('details', { class: 'turn', 'data-key': `turn ${id}` },
    h('summary', {}, h('strong', {}, term('speaker', speaker)), h('span', {}, content.slice(0, 200))), h('p', { class: 'said' }, content))
}

/**
 * @param {Event} event
 * @param {Recalled} recalled
 */
function drawEvent({ at, record, ofPrompt, mark = 'compacted' }, recalled) {
  if (record) return recordCard(record, recalled, { underPrompt: ofPrompt })
  return h('p', { class: `mark ${mark}` }, icon(mark === 'compacted' ? 'compaction' : mark === 'on' ? 'check' : 'lock'), h('span', {}, t(`mark.${mark}`, { when: date(at) })))
}
