// A project's members and their roles.
import { api } from '../api.js'
import { h } from '../dom.js'
import { loadProjects, nameOfProject } from '../projects.js'
import { link, param } from '../route.js'
import { t, term } from '../text.js'
import { button, field, select } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { live } from '../ui/live.js'
import { badge, card } from '../ui/parts.js'
import { reportChange, reportError } from '../ui/toast.js'
import { mayManage, me } from './rights.js'

/** @import { Member, Project } from '../../types.js' */

const roleOptions = () => ['reader', 'writer', 'admin'].map((role) => [role, term('role', role)])

/** @param {AbortSignal} signal */
export function membersCard(signal) {
  const content = h('div', { class: 'stack' })
  live(content, signal, async (own) => {
    const projects = await loadProjects()
    const project = param('project')
    if (!projects.some(({ id }) => id === project)) return chooseProject(projects)
    const members = await api.members(project, own)
    return [
      h('ul', { class: 'items' }, members.map((member) => row(project, member, members))),
      mayManage(project) && h('div', { class: 'actions' }, button(t('members.add'), () => askToAdd(project), { icon: 'add', key: 'add member' })),
    ]
  })
  return card(t('members'), t('members.hint'), content)
}

/** @param {Project[]} projects */
function chooseProject(projects) {
  if (projects.length === 0) return h('p', { class: 'hint' }, t('members.noProject'))
  return h('ul', { class: 'items' }, projects.map(({ id, role }) => h('li', {},
    h('div', { class: 'item' }, h('a', { class: 'said', href: link('team', { project: id }) }, nameOfProject(id)), role && badge(term('role', role))))))
}

/**
 * @param {string} project
 * @param {Member} member
 * @param {Member[]} members
 */
function row(project, { user, role }, members) {
  const onlyAdmin = role === 'admin' && members.filter((other) => other.role === 'admin').length === 1
  const managed = mayManage(project) && !onlyAdmin
  const picker = select(roleOptions(), role, {
    'aria-label': t('members.roleOf', { user }),
    'data-key': `role ${user}`,
    change: () => setRole(project, user, picker.value, role).catch((error) => {
      picker.value = role
      reportError(error)
    }),
  })
  return h('li', {}, h('div', { class: 'item' },
    h('div', { class: 'actions' }, h('strong', {}, user), user === me.name && badge(t('team.you'), 'info')),
    h('div', { class: 'actions' },
      managed ? picker : badge(term('role', role)),
      user === me.name
        ? !onlyAdmin && button(t('members.leave'), () => askToLeave(project))
        : managed && button(t('members.remove'), () => setRole(project, user, '', role)))))
}

/**
 * @param {string} project
 * @param {string} user
 * @param {string} role or "" to remove them
 * @param {string} [before]
 */
async function setRole(project, user, role, before) {
  await api.setMember(project, user, role)
  const values = { user, project: nameOfProject(project), role: term('role', role) }
  // Whoever steps down cannot step up again.
  const undo = before && user !== me.name ? () => api.setMember(project, user, before) : undefined
  reportChange(t(role ? 'members.set' : 'members.removed', values), undo)
}

/** @param {string} project */
function askToAdd(project) {
  const name = h('input', { required: true, autofocus: true, autocomplete: 'off' })
  const role = select(roleOptions(), 'writer', {})
  openDialog({
    title: t('members.add'),
    body: [h('div', { class: 'fields' }, field(t('users.name'), name), field(t('role'), role)), h('p', { class: 'hint' }, t('members.add.hint'))],
    action: { label: t('add'), run: () => setRole(project, name.value.trim(), role.value) },
  })
}

/** @param {string} project */
function askToLeave(project) {
  const run = async () => {
    await api.setMember(project, me.name, '')
    const left = t('members.removed', { user: me.name, project: nameOfProject(project) })
    await loadProjects()
    location.hash = link('team', { project: '' })
    reportChange(left)
  }
  openDialog({
    title: t('members.leave.title', { project: nameOfProject(project) }),
    body: h('p', {}, t('members.leave.hint')),
    action: { label: t('members.leave'), danger: true, run },
  })
}
