// A box that shows what a prompt would bring up, and changes nothing.
import { api } from '../api.js'
import { h } from '../dom.js'
import { bindKeys } from '../keys.js'
import { likeliestProject, nameOfProject } from '../projects.js'
import { param } from '../route.js'
import { t } from '../text.js'
import { onTyped } from '../ui/controls.js'
import { icon } from '../ui/icons.js'
import { live } from '../ui/live.js'
import { notice } from '../ui/parts.js'
import { recordCard } from './record.js'

/**
 * @param {AbortSignal} signal
 * @param {string} session the session to try it in, or "" for a new one
 */
export function tryBox(signal, session) {
  const prompt = h('input', { type: 'search', placeholder: t('try.hint'), 'aria-label': t('try') })
  const result = h('div', { class: 'stack tried' })
  const refresh = live(result, signal, async (own) => {
    if (!prompt.value.trim()) return null
    const project = await projectOf(session, own)
    const { record, entries } = await api.peek(prompt.value, project, session, own)
    if (!record) return notice('warn', 'warning', t('try.off'))
    // Only what was quoted comes with the answer.
    const missed = await Promise.all((record.hits ?? []).filter((hit) => hit.missed).map(({ id }) => api.show(id, own)))
    const memories = Object.fromEntries([...entries, ...missed].map((entry) => [entry.id, entry]))
    return [
      !session && !param('project') && h('p', { class: 'hint' }, t('try.where', { project: nameOfProject(project) })),
      recordCard({ ...record, id: 'tried' }, { memories, ratings: {} }, { tried: { prompt: prompt.value, project, session } }),
    ]
  })
  onTyped(prompt, refresh)
  bindKeys(signal, { '/': () => prompt.select() })
  return h('section', { class: 'stack', 'aria-label': t('try') },
    h('div', { class: 'search' }, icon('recalls'), prompt, h('kbd', { 'aria-hidden': true }, '/')), result)
}

/**
 * @param {string} session
 * @param {AbortSignal} signal
 */
async function projectOf(session, signal) {
  if (!session) return likeliestProject()
  // An imported session has no recall record, and a new one has nothing else.
  const latest = (await api.records(session, 1, signal)).records[0] ?? await api.session(session, signal).then((found) => found.session, () => undefined)
  return latest?.scope || likeliestProject()
}
