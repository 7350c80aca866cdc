// The projects that the user can choose between.
import { api, here } from './api.js'
import { h } from './dom.js'
import { param } from './route.js'
import { t } from './text.js'

/** @import { Project } from '../types.js' */

/** @type {Project[]} */
let projects = []
/** @type {Map<string, string>} */
let labels = new Map()

export async function loadProjects() {
  const [known, status] = await Promise.all([api.projects(), api.status({ project: '' })])
  projects = known
  labels = new Map([...Map.groupBy(known, ({ name }) => name).values()].flatMap(tellApart))
  Object.assign(here, status.project)
  return projects
}

/**
 * Labels namesakes by as much of their remote or folder as it takes, such as "acme/api".
 * @param {Project[]} namesakes
 * @returns {[string, string][]} ids and labels
 */
function tellApart(namesakes) {
  const paths = namesakes.map(({ marks }) => {
    const mark = marks.find((one) => one.startsWith('remote:')) ?? marks.find((one) => one.startsWith('folder:')) ?? ''
    return mark.replace(/^\w+:/, '').split(/[\\/]/).filter(Boolean)
  })
  return namesakes.map(({ id, name }, i) => {
    if (namesakes.length === 1) return [id, name]
    for (let depth = Math.min(2, paths[i].length); depth > 0 && depth <= paths[i].length; depth++) {
      const ends = paths.map((path) => path.slice(-depth).join('/'))
      if (ends.indexOf(ends[i]) === ends.lastIndexOf(ends[i])) return [id, paths[i].at(-1) === name ? ends[i] : `${name} (${ends[i]})`]
    }
    // A teammate's project has no place on this user's machines.
    return [id, `${name} (${i + 1})`]
  })
}

/** Pairs of a scope and its label. */
export function projectOptions() {
  return [...projects.map(({ id }) => [id, nameOfProject(id)]), ['global', t('global')]]
}

/** Where a note can go. "" is the page's own folder, while that is not yet a project. */
export function destinations() {
  const open = projectOptions().filter(([scope]) => roleIn(scope) !== 'reader')
  return here.name && !here.id ? [['', here.name], ...open] : open
}

/** Where a note goes, and a prompt is tried, unless the user says otherwise. */
export function likeliestProject() {
  return param('project') || (here.name ? here.id : 'global')
}

/**
 * @param {string} [scope]
 * @param {string} [name] for a project that is newer than the list
 */
export function nameOfProject(scope = '', name = '') {
  return scope === 'global' ? t('global') : labels.get(scope) ?? (scope ? name : here.name)
}

/**
 * Labels a project that the server gives only by its name.
 * @param {string} name
 * @param {string} scope the one that is meant, if it has that name
 */
export const labelOfNamed = (name, scope) => (projects.some((one) => one.id === scope && one.name === name) ? nameOfProject(scope) : name)

/**
 * Names the project of something that is listed, unless that is the project in view.
 * @param {string} [scope]
 * @param {string} [name]
 */
export const projectTag = (scope, name) => scope && scope !== param('project') && h('bdi', {}, nameOfProject(scope, name))

/** Whether the address names all projects, or one that the user still has. */
export const choiceExists = () => ['', 'global', ...labels.keys()].includes(param('project'))

/**
 * The user's role on a team's server. There is none in a store of one's own.
 * @param {string} scope
 */
export const roleIn = (scope) => projects.find(({ id }) => id === scope)?.role
