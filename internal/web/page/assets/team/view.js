// The Team view: who shares a project, and the server's users and tokens.
import { param } from '../route.js'
import { t } from '../text.js'
import { column } from '../ui/parts.js'
import { membersCard } from './members.js'
import { me } from './rights.js'
import { tokensCard } from './tokens.js'
import { usersCard } from './users.js'

/** @param {AbortSignal} signal */
export function teamView(signal) {
  const holder = (me.operator && param('user')) || me.name
  return column(t('team'), t('team.hint'), membersCard(signal), me.operator && usersCard(signal), holder && tokensCard(signal, holder))
}
