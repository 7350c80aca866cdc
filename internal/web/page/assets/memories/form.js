// The fields of a note, as the editor shows them.
import { h } from '../dom.js'
import { destinations, likeliestProject, nameOfProject } from '../projects.js'
import { mayAddTo, mayTake, me } from '../team/rights.js'
import { t, term } from '../text.js'
import { field, select } from '../ui/controls.js'
import { NOTE_LEVELS } from './filters.js'

/** @import { Entry, Fields } from '../../types.js' */

/** The server's limits, in bytes and in tags. */
const MOST = { content: 65_536, title: 2048, tag: 256, tags: 100 }

/**
 * @param {Entry} [entry]
 * @returns {Fields}
 */
export function fieldsOf(entry) {
  const scope = entry?.scope ?? (mayAddTo(likeliestProject()) ? likeliestProject() : 'global')
  return { content: entry?.content ?? '', level: entry?.level ?? 'fact', title: entry?.title ?? '', tags: entry?.tags ?? [], pinned: entry?.pinned ?? false, scope }
}

/**
 * The fields whose values differ.
 * @param {Fields} before
 * @param {Fields} after
 * @returns {Partial<Fields>}
 */
export function changes(before, after) {
  const was = new Map(Object.entries(before))
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(was.get(name))))
}

/**
 * Commas part tags, and so does a "#" that begins one. "C#" and "release notes" stay whole.
 * @param {string} text
 */
function parseTags(text) {
  return text.split(/[,，、]|(?:^|\s)[#＃]/).map((tag) => tag.trim().replace(/^[#＃]/, '')).filter(Boolean)
}

/**
 * Refuses what the server would, in the form's own words.
 * @param {Fields} fields
 */
export function check({ content, title, tags }) {
  /** @type {(label: import('../text.js').Key, text: string, most: number) => void} */
  const checkSize = (label, text, most) => {
    if (new Blob([text]).size > most) throw new Error(t('editor.tooLong', { field: t(label), n: most }))
  }
  if (!content.trim()) throw new Error(t('editor.empty'))
  checkSize('editor.content', content, MOST.content)
  checkSize('editor.title', title, MOST.title)
  for (const tag of tags) checkSize('tag', tag, MOST.tag)
  if (tags.length > MOST.tags) throw new Error(t('editor.tooManyTags', { n: MOST.tags }))
}

/**
 * @param {Fields} fields
 * @param {Entry} [entry] the note that they belong to
 */
export function noteForm(fields, entry) {
  const content = h('textarea', { rows: 6, autofocus: true, placeholder: t('editor.example') }, fields.content)
  const level = select(NOTE_LEVELS.map((name) => [name, term('level', name)]), fields.level, { change: () => levelChanged() })
  // Global notes are private, so a teammate's cannot become one.
  const places = destinations().filter(([scope]) => scope !== 'global' || !entry || (entry.author ?? '') === me.name)
  if (!places.some(([scope]) => scope === fields.scope)) places.unshift([fields.scope, nameOfProject(fields.scope, entry?.project)])
  const project = select(places, fields.scope, { disabled: entry && !mayTake(entry) })
  const title = h('input', { value: fields.title })
  const tags = h('input', { value: fields.tags.join(', '), placeholder: t('editor.tags.hint') })
  const pinned = h('input', { type: 'checkbox', checked: fields.pinned })
  const levelHint = h('p', { class: 'hint' }, term('about', level.value))

  function levelChanged() {
    levelHint.textContent = term('about', level.value)
    if (!entry && ['soul', 'user'].includes(level.value)) project.value = 'global'
  }

  // A control alters some values, such as line ends and a tag with a comma. Those count only once the user types there.
  const shown = { content: content.value, title: title.value, tags: tags.value }
  return {
    controls: [
      field(t('editor.content'), content),
      h('div', { class: 'fields' }, field(t('level'), level), field(t('project'), project)),
      levelHint,
      h('div', { class: 'fields' }, field(t('editor.title'), title), field(t('tags'), tags)),
      h('label', { class: 'check' }, pinned, t('editor.pin')),
    ],
    /** @returns {Fields} */
    read: () => ({
      content: content.value === shown.content ? fields.content : content.value,
      level: level.value,
      title: title.value === shown.title ? fields.title : title.value.trim(),
      tags: tags.value === shown.tags ? fields.tags : parseTags(tags.value),
      pinned: pinned.checked,
      scope: project.value,
    }),
  }
}
