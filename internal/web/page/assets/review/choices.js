// The decisions that a person makes, shown in Review and beside the note itself.
import { api } from '../api.js'
import { h } from '../dom.js'
import { hasCode } from '../errors.js'
import { entryLink, quoted } from '../memories/entry.js'
import { showNewer } from '../memories/stale.js'
import { projectTag } from '../projects.js'
import { link } from '../route.js'
import { mayChange } from '../team/rights.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { when } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { Entry } from '../../types.js' */

/**
 * Returns a function that makes one decision about a note and offers to undo it.
 * A further click, before the buttons have gone, does nothing.
 * @param {Entry} entry
 * @param {Entry[]} others that the decision bears on
 * @returns {(decide: () => Promise<string>) => Promise<void>} decide gives what to report
 */
function deciding(entry, ...others) {
  let decided = false
  return async (decide) => {
    if (decided) return
    decided = true
    try {
      reportChange(await decide(), () => api.undoDecision(entry.id))
    } catch (error) {
      decided = false
      if (!hasCode(error, 'changed')) throw error
      await showNewer([entry, ...others])
    }
  }
}

/**
 * @param {Entry} one
 * @param {Entry} other
 */
export function conflictChoice(one, other) {
  const once = deciding(one, other)
  /** @type {(keep: Entry, drop: Entry, both?: boolean) => Promise<void>} */
  const settle = (keep, drop, both) => once(() => api.settle(keep, drop, both).then(() => t(both ? 'review.keptBoth' : 'review.kept')))
  /** @type {(keep: Entry, drop: Entry) => HTMLElement} */
  const side = (keep, drop) => h('div', { class: 'box' },
    entryLink(keep, { whole: true }),
    h('div', { class: 'actions' },
      h('div', { class: 'meta spacer' }, h('span', {}, term('by', keep.writer)), projectTag(keep.scope, keep.project), when(keep.stated_at)),
      mayChange(keep) && button(t('review.keep'), () => settle(keep, drop), { key: `keep ${keep.id} ${drop.id}` })))
  return h('div', { class: 'conflict' }, side(one, other), side(other, one),
    mayChange(one) && button(t('review.both'), () => settle(one, other, true), { key: `both ${one.id} ${other.id}` }))
}

/**
 * @param {Entry} later
 * @param {Entry} earlier which a model judged to be replaced by it
 */
export function replacementChoice(later, earlier) {
  /** @type {(label: import('../text.js').Key, entry: Entry) => HTMLElement} */
  const side = (label, entry) => h('div', { class: 'box' }, h('h3', {}, t(label)), quoted(entry))
  return [h('div', { class: 'conflict' }, side('review.earlier', earlier), side('review.later', later)), writeChoice(earlier)]
}

/**
 * @param {Entry} entry one that awaits a decision
 * @param {string} [meaning] what approving would mean
 */
export function writeChoice(entry, meaning = request(entry)) {
  const once = deciding(entry)
  /** @param {boolean} approve */
  const decide = (approve) => once(async () => {
    const [now] = (await api.decide(entry, approve)).entries
    const conflicts = (now.conflicts?.length ?? 0) > (entry.conflicts?.length ?? 0)
    return [t(approve ? 'review.approved' : 'review.rejected'), conflicts && t('editor.conflicts')].filter(Boolean).join(' ')
  })
  return h('div', { class: 'actions' },
    h('p', { class: 'hint ask' }, meaning, entry.review?.supersedes?.map((id) => [' ', h('a', { href: link('memories', { id }) }, t('review.replaced.link'))]).flat()),
    mayChange(entry) && h('div', { class: 'actions' },
      button(t('review.approve'), () => decide(true), { icon: 'check', key: `approve ${entry.id}` }),
      button(t('review.reject'), () => decide(false), { icon: 'close', key: `reject ${entry.id}` })))
}

/**
 * Says what approving would mean.
 * @param {Entry} entry
 */
function request({ review, status }) {
  if (review?.offered) return t('review.offers.ask')
  if (review?.replaced) return t('review.replaced.ask')
  if (!review?.held) return t(status === 'active' ? 'review.inEffect' : 'review.retired')
  const wishes = [
    review.level && t('review.wants.level', { level: term('level', review.level) }),
    review.global && t('review.wants.global'),
    review.pinned && t('review.wants.pin'),
    review.supersedes?.length && t('review.wants.replace', { n: review.supersedes.length }),
  ]
  return t('review.wants', { wishes: wishes.filter(Boolean).join(t('comma')) })
}
