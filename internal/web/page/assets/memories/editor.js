// The dialog that adds or edits a note.
import { api } from '../api.js'
import { h } from '../dom.js'
import { destinations, likeliestProject } from '../projects.js'
import { t, term } from '../text.js'
import { field, select } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { reportChange } from '../ui/toast.js'
import { NOTE_LEVELS } from './filters.js'

/** @import { Entry, Draft } from '../../types.js' */

/** @param {Entry} [entry] the note to edit, or none to add one */
export function openEditor(entry) {
  const content = h('textarea', { rows: 6, required: true, autofocus: true, placeholder: t('editor.example') }, entry?.content)
  const level = select(NOTE_LEVELS.map((name) => [name, term('level', name)]), entry?.level ?? 'fact', { change: () => levelChanged() })
  const project = select(destinations(), entry?.scope ?? likeliestProject(), {})
  const title = h('input', { value: entry?.title })
  const tags = h('input', { value: entry?.tags.join(', '), placeholder: t('editor.tags.hint') })
  const pinned = h('input', { type: 'checkbox', checked: entry?.pinned })
  const levelHint = h('p', { class: 'hint' }, term('about', level.value))

  function levelChanged() {
    levelHint.textContent = term('about', level.value)
    if (!entry && ['soul', 'user'].includes(level.value)) project.value = 'global'
  }

  /** @returns {Required<Draft>} */
  const draft = () => ({
    content: content.value,
    level: level.value,
    title: title.value.trim(),
    tags: tags.value.split(/[,，、]/).map((tag) => tag.trim().replace(/^#/, '')).filter(Boolean),
    pinned: pinned.checked,
  })
  const original = draft()

  openDialog({
    title: t(entry ? 'editor.edit' : 'memories.new'),
    body: [
      field(t('editor.content'), content),
      h('div', { class: 'fields' }, field(t('level'), level), field(t('project'), project)),
      levelHint,
      h('div', { class: 'fields' }, field(t('editor.title'), title), field(t('tags'), tags)),
      h('label', { class: 'check' }, pinned, t('editor.pin')),
    ],
    action: { label: t('save'), run: () => (entry ? edit(entry, changes(original, draft()), project.value) : add(draft(), project.value)) },
  })
}

/**
 * Only what the user changed is sent, so an agent's edit to another field meanwhile is kept.
 * @param {Required<Draft>} before
 * @param {Required<Draft>} after
 * @returns {Draft}
 */
function changes(before, after) {
  const was = new Map(Object.entries(before))
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(was.get(name))))
}

/**
 * @param {Draft} draft
 * @param {string} project
 */
async function add(draft, project) {
  const { merged, superseded, conflicts, redacted } = await api.remember(draft, project)
  reportChange([
    t(merged ? 'editor.merged' : 'editor.saved'),
    superseded.length > 0 && t('editor.superseded', { n: superseded.length }),
    conflicts.length > 0 && t('editor.conflicts'),
    redacted && t('editor.redacted'),
  ].filter(Boolean).join(' '))
}

/**
 * @param {Entry} entry
 * @param {Draft} patch
 * @param {string} project
 */
async function edit(entry, patch, project) {
  const updated = Object.keys(patch).length > 0 ? await api.update([entry.id], patch) : undefined
  if (project !== entry.scope) await api.move([entry.id], project)
  reportChange([t('editor.saved'), updated?.redacted && t('editor.redacted')].filter(Boolean).join(' '))
}
