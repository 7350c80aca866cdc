// What the timeline and an open session both say about a session.
import { hostSession } from '../api.js'
import { h } from '../dom.js'
import { projectTag } from '../projects.js'
import { link } from '../route.js'
import { t, term } from '../text.js'
import { icon } from '../ui/icons.js'
import { badge } from '../ui/parts.js'

/** @import { Session } from '../../types.js' */

/** @param {Session} session */
export function sessionBadges({ id, agent, memory, scope }) {
  return [
    id === hostSession && badge(t('sessions.current'), 'good'),
    agent && badge(term('agent', agent), 'info'),
    !memory.on && badge(t('sessions.off'), 'warn'),
    projectTag(scope),
  ]
}

/** @param {string} branch */
export const branchLink = (branch) => h('a', { class: 'branch', href: link('sessions', { branch }) }, icon('branch'), h('bdi', {}, branch))
