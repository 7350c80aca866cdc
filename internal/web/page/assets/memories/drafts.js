// What was typed in the editor and not yet saved. It lasts as long as the tab, through Esc, a reload or a new sign-in.
import { me } from '../team/rights.js'

/** @import { Entry, Fields } from '../../types.js' */

/**
 * @typedef {object} Draft
 * @property {Fields} fields
 * @property {Entry} [base] the note as it was when the editing began
 * @property {boolean} open whether the editor was still showing it
 */

const storageKey = () => `bowhead.drafts.${me.name}`

/** @returns {Record<string, Draft>} by the note's id, with "" for a new note */
export function drafts() {
  try {
    return JSON.parse(sessionStorage.getItem(storageKey()) ?? '{}')
  } catch {
    // Browsers can deny storage to a frame.
    return {}
  }
}

/**
 * @param {string} id
 * @param {Draft | undefined} draft none discards it
 * @returns {boolean} whether the browser kept it
 */
export function setDraft(id, draft) {
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify({ ...drafts(), [id]: draft }))
    return true
  } catch {
    return false
  }
}

/** @param {string[]} [ids] all, if none are given */
export function discardDrafts(ids = Object.keys(drafts())) {
  for (const id of ids) setDraft(id, undefined)
}
