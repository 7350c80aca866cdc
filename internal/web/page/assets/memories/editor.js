// The dialog that adds or edits a note.
import { api } from '../api.js'
import { announceChange } from '../changes.js'
import { fill, h } from '../dom.js'
import { hasCause, hasCode } from '../errors.js'
import { t } from '../text.js'
import { openDialog } from '../ui/dialog.js'
import { notice } from '../ui/parts.js'
import { reportChange, say } from '../ui/toast.js'
import { discardDrafts, drafts, setDraft } from './drafts.js'
import { quoted } from './entry.js'
import { changes, check, fieldsOf, noteForm } from './form.js'

/** @import { Entry, Fields } from '../../types.js' */

/** @param {Entry} [entry] the note to edit, or none to add one */
export function openEditor(entry) {
  const draft = drafts()[entry?.id ?? '']
  /** The note as the user last saw it. Only what differs from it is sent. */
  let base = draft?.base ?? entry
  let form = noteForm(draft?.fields ?? fieldsOf(base), base)
  const body = h('div', { class: 'stack', input: () => keepDraft(true) }, draft && notice('info', 'edit', t('editor.resumed')), form.controls)
  const id = () => base?.id ?? ''

  /** @param {boolean} open */
  function keepDraft(open) {
    const edited = Object.keys(changes(fieldsOf(base), form.read())).length > 0
    return setDraft(id(), edited ? { fields: form.read(), base, open } : undefined)
  }

  /**
   * Lays the user's changes over the note as it is now, and shows them that note.
   * @param {Entry | undefined} now none if it is gone, which leaves a new note
   */
  function rebase(now) {
    const fields = now ? { ...fieldsOf(now), ...changes(fieldsOf(base), form.read()) } : form.read()
    discardDrafts([id()])
    base = now
    form = noteForm(fields, base)
    fill(body, now && h('section', { class: 'box', 'aria-label': t('editor.newer') }, h('h3', {}, t('editor.newer')), quoted(now)), form.controls)
    keepDraft(true)
    announceChange()
  }

  /** @returns {Promise<void>} */
  async function save() {
    const fields = form.read()
    check(fields)
    try {
      await (base ? edit(base, changes(fieldsOf(base), fields)) : add(fields))
      discardDrafts([id()])
    } catch (error) {
      // Saving again would queue it twice.
      if (hasCause(error, 'cause.queued')) {
        discardDrafts([id()])
        return say([t('cause.queued'), base && fields.scope !== fieldsOf(base).scope && t('editor.notMoved')].filter(Boolean).join(' '))
      }
      if (!base || !hasCode(error, 'changed', 'not_found')) throw error
      const [before, now] = [base, await currentVersion(base.id)]
      if (now?.updated_at === before.updated_at && hasCode(error, 'not_found')) throw error
      rebase(now)
      // A confirmation or a new conflict changes nothing that the form could overwrite.
      if (now?.id === before.id && now.updated_at !== before.updated_at && Object.keys(changes(fieldsOf(before), fieldsOf(now))).length === 0) return save()
      throw new Error(t(now ? 'editor.changed' : 'editor.gone'), { cause: error })
    }
  }

  const dialog = openDialog({
    title: t(entry ? 'editor.edit' : 'memories.new'),
    body,
    action: { label: t('save'), run: save },
    dismissed: () => discardDrafts([id()]),
  })
  dialog.addEventListener('cancel', (event) => {
    if (!keepDraft(false)) event.preventDefault()
    else if (drafts()[id()]) say(t('editor.draftKept'))
  })
}

/** Opens the editor again, if a reload or a sign-in came in the middle of the typing. */
export function resumeEditing() {
  const draft = Object.values(drafts()).find(({ open }) => open)
  if (draft) openEditor(draft.base)
}

/**
 * The version of a note that holds now, or none if it has been trashed or erased.
 * @param {string} id
 */
async function currentVersion(id) {
  const versions = await api.history(id).catch((error) => (hasCode(error, 'not_found') ? [] : Promise.reject(error)))
  const holding = versions.filter(({ status }) => status !== 'superseded' && status !== 'trashed')
  return holding.find((version) => version.id === id) ?? holding.at(-1)
}

/** @param {Fields} fields */
async function add({ scope, ...note }) {
  const { merged, superseded, conflicts, redacted } = await api.remember(note, scope)
  reportChange([
    t(merged ? 'editor.merged' : 'editor.saved'),
    superseded.length > 0 && t('editor.superseded', { n: superseded.length }),
    conflicts.length > 0 && t('editor.conflicts'),
    redacted && t('editor.redacted'),
  ].filter(Boolean).join(' '))
}

/**
 * @param {Entry} entry
 * @param {Partial<Fields>} changed
 */
async function edit(entry, { scope, ...patch }) {
  const updated = Object.keys(patch).length > 0 ? await api.update([entry.id], patch, [entry]) : undefined
  if (scope !== undefined) await api.move([entry.id], scope)
  reportChange([t('editor.saved'), updated?.redacted && t('editor.redacted')].filter(Boolean).join(' '))
}
