// What the signed-in user may do, so that no button is offered that the server would refuse.
import { api } from '../api.js'
import { roleIn } from '../projects.js'

/** @import { Entry } from '../../types.js' */

/** Whoever has the store itself is an operator with no name. An owner sits at the machine that serves the page. */
export const me = { name: '', operator: true, inTeam: false, owner: false }

export async function loadUser() {
  const [{ name, operator }, { editable }] = await Promise.all([api.me(), api.settings()])
  Object.assign(me, { name, operator, owner: editable, inTeam: Boolean(name) || (await api.users()).length > 0 })
}

/** @param {string} scope */
export const mayAddTo = (scope) => roleIn(scope) !== 'reader'

/** @param {string} scope */
export const mayManage = (scope) => !me.name || roleIn(scope) === 'admin'

/** @param {Entry} entry */
const isPrivate = (entry) => entry.level === 'turn' || entry.scope === 'global'

/** @param {Entry} entry */
export const mayChange = (entry) => isPrivate(entry) || mayAddTo(entry.scope)

/**
 * Whether the user may erase a memory, or move it out of its project.
 * @param {Entry} entry
 */
export function mayTake(entry) {
  return isPrivate(entry) || mayManage(entry.scope) || (mayChange(entry) && entry.author === me.name && !entry.editors?.length)
}
