// The projects that the user can choose between.
import { api, here } from './api.js'
import { param } from './route.js'
import { t } from './text.js'

/** @type {import('../types.js').Project[]} */
let projects = []

export async function loadProjects() {
  const [known, status] = await Promise.all([api.projects(), api.status({ project: '' })])
  projects = known
  Object.assign(here, status.project)
  return projects
}

/** Where a note can go. "" is the page's own folder, while that is not yet a project. */
export function destinations() {
  return here.name && !here.id ? [['', here.name], ...projectOptions()] : projectOptions()
}

/** Where a note goes, and a prompt is tried, unless the user says otherwise. */
export function likeliestProject() {
  return param('project') || (here.name ? here.id : 'global')
}

/** Pairs of a scope and its name. Namesakes are told apart by where they are. */
export function projectOptions() {
  const options = projects.map(({ id, name, marks }) => {
    const shared = projects.some((other) => other.id !== id && other.name === name)
    return [id, shared && marks[0] ? `${name} (${marks[0].replace(/^\w+:/, '')})` : name]
  })
  return [...options, ['global', t('global')]]
}

/** @param {string} [scope] */
export function nameOfProject(scope) {
  return destinations().find(([id]) => id === scope)?.[1] ?? ''
}
