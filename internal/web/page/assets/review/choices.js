// The decisions that a person makes, shown in Review and beside the note itself.
import { api } from '../api.js'
import { h } from '../dom.js'
import { entryLink } from '../memories/entry.js'
import { link } from '../route.js'
import { mayChange } from '../team/rights.js'
import { t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { when } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { Entry } from '../../types.js' */

/**
 * @param {Entry} one
 * @param {Entry} other
 */
export function conflictChoice(one, other) {
  /** @type {(keep: Entry, drop: Entry) => HTMLElement} */
  const side = (keep, drop) => h('div', { class: 'box' },
    entryLink(keep),
    h('div', { class: 'actions' },
      h('div', { class: 'meta spacer' }, h('span', {}, term('by', keep.writer)), when(keep.stated_at)),
      mayChange(keep) && button(t('review.keep'), async () => {
        await api.settle({ keep: keep.id, other: drop.id })
        reportChange(t('review.kept'), () => api.reinstate([drop.id]))
      })))
  return h('div', { class: 'conflict' }, side(one, other), side(other, one),
    mayChange(one) && button(t('review.both'), async () => {
      await api.settle({ keep: one.id, other: other.id, both: true })
      reportChange(t('review.keptBoth'))
    }))
}

/** @param {Entry} entry one that has a review */
export function writeChoice(entry) {
  /** @param {boolean} approve */
  const decide = async (approve) => {
    await api.decide([entry.id], approve)
    reportChange(t(approve ? 'review.approved' : 'review.rejected'))
  }
  return h('div', { class: 'actions' },
    h('p', { class: 'hint ask' }, request(entry), entry.review?.supersedes?.map((id) => [' ', h('a', { href: link('memories', { id }) }, t('review.replaced'))]).flat()),
    mayChange(entry) && h('div', { class: 'actions' },
      button(t('review.approve'), () => decide(true), { icon: 'check' }),
      button(t('review.reject'), () => decide(false), { icon: 'close' })))
}

/**
 * Says what approving would mean.
 * @param {Entry} entry
 */
function request({ review, status }) {
  if (!review?.held) return t(status === 'active' ? 'review.inEffect' : 'review.retired')
  const wishes = [
    review.level && t('review.wants.level', { level: term('level', review.level) }),
    review.global && t('review.wants.global'),
    review.pinned && t('review.wants.pin'),
    review.supersedes?.length && t('review.wants.replace', { n: review.supersedes.length }),
  ]
  return t('review.wants', { wishes: wishes.filter(Boolean).join(t('comma')) })
}
