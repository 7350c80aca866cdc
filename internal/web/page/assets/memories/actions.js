// What can be done to one memory or to many. Each action takes those of them that it applies to.
import { api } from '../api.js'
import { hasCode } from '../errors.js'
import { mayChange, mayTake } from '../team/rights.js'
import { t } from '../text.js'
import { button } from '../ui/controls.js'
import { reportChange, reportError } from '../ui/toast.js'
import { openEditor } from './editor.js'
import { askToErase } from './erase.js'
import { showNewer } from './stale.js'

/** @import { Entry } from '../../types.js' */

/**
 * @typedef {object} Action
 * @property {import('../ui/icons.js').IconName} icon
 * @property {(entry: Entry, all: Entry[]) => boolean} applies
 * @property {(ids: string[], entries: Entry[]) => unknown} run
 */

/** @param {Entry} entry */
const editable = (entry) => entry.level !== 'turn' && entry.status !== 'trashed' && entry.status !== 'superseded'

/**
 * @param {Promise<unknown>} change
 * @param {import('../text.js').Key} done
 * @param {string[]} ids
 * @param {() => Promise<unknown>} [undo]
 */
async function report(change, done, ids, undo) {
  await change
  reportChange(t(done, { n: ids.length }), undo)
}

/** @satisfies {Record<string, Action>} */
const actions = {
  edit: {
    icon: 'edit',
    applies: (entry, all) => all.length === 1 && editable(entry),
    run: (_, [entry]) => openEditor(entry),
  },
  pin: {
    icon: 'pin',
    applies: (entry) => editable(entry) && !entry.pinned,
    run: (ids, seen) => report(api.update(ids, { pinned: true }, seen), 'done.pin', ids, () => api.update(ids, { pinned: false })),
  },
  unpin: {
    icon: 'unpin',
    applies: (entry) => editable(entry) && Boolean(entry.pinned),
    run: (ids, seen) => report(api.update(ids, { pinned: false }, seen), 'done.unpin', ids, () => api.update(ids, { pinned: true })),
  },
  confirm: {
    icon: 'check',
    applies: editable,
    run: (ids, seen) => report(api.update(ids, { verdict: 'confirmed' }, seen), 'done.confirm', ids),
  },
  archive: {
    icon: 'archive',
    applies: (entry) => editable(entry) && entry.status === 'active',
    run: (ids, seen) => report(api.update(ids, { status: 'archived' }, seen), 'done.archive', ids, () => api.restore(ids)),
  },
  restore: {
    icon: 'undo',
    applies: (entry) => entry.status === 'trashed' || entry.status === 'archived',
    run: (ids) => report(api.restore(ids), 'done.restore', ids),
  },
  reinstate: {
    icon: 'undo',
    applies: (entry) => entry.status === 'superseded',
    run: (ids) => report(api.reinstate(ids), 'done.restore', ids),
  },
  trash: {
    icon: 'trash',
    applies: (entry) => entry.status !== 'trashed' && entry.status !== 'superseded',
    run: (ids, seen) => report(api.forget(ids, seen), 'done.trash', ids, () => api.restore(ids)),
  },
  erase: {
    icon: 'erase',
    applies: mayTake,
    run: (_, entries) => askToErase(entries),
  },
}

/** @typedef {keyof typeof actions} ActionName */

/**
 * @param {ActionName} name
 * @param {Entry[]} entries
 */
function subjects(name, entries) {
  return entries.filter((entry) => mayChange(entry) && actions[name].applies(entry, entries))
}

/**
 * Runs the first of the named actions that applies.
 * @param {Entry[]} entries
 * @param {...ActionName} names
 */
export async function act(entries, ...names) {
  const name = names.find((one) => subjects(one, entries).length > 0)
  if (!name) return
  const chosen = subjects(name, entries)
  try {
    await actions[name].run(chosen.map((entry) => entry.id), chosen)
  } catch (error) {
    if (hasCode(error, 'changed')) await showNewer(chosen).catch(reportError)
    else reportError(error)
  }
}

/**
 * A button for each action that applies.
 * @param {Entry[]} entries
 * @param {{only?: ActionName[], bare?: ActionName[]}} [options] bare ones show only their icon
 */
export function actionButtons(entries, { only = /** @type {ActionName[]} */ (Object.keys(actions)), bare = [] } = {}) {
  return only.filter((name) => subjects(name, entries).length > 0).map((name) => button(t(name), () => act(entries, name), {
    icon: actions[name].icon,
    look: bare.includes(name) ? 'bare' : undefined,
    key: `${name.replace('unpin', 'pin')} ${entries[0].id}`,
  }))
}
