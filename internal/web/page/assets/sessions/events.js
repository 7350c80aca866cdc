// Puts what memory did among a session's turns, where it happened.

/** @import { Entry, RecallRecord, Switch } from '../../types.js' */

/**
 * @typedef {object} Event
 * @property {number} at
 * @property {RecallRecord} [record]
 * @property {boolean} [ofPrompt] whether the record answers the turn that it follows
 * @property {'compacted' | 'on' | 'off' | 'startedOff'} [mark]
 */

const PROMPT_KINDS = ['opening', 'hits', 'compaction']
/** How much of a prompt tells it from others. */
const START = 80

/**
 * @param {Entry[]} turns in order
 * @param {RecallRecord[]} records oldest first
 * @param {Switch[]} switches oldest first
 * @returns {Map<string, Event[]>} by the id of the turn that they follow, with "" for those before the first
 */
export function placeEvents(turns, records, switches) {
  const prompts = promptsOf(turns, records)
  const times = new Map(turns.map(({ id, created_at }) => [id, Date.parse(created_at)]))
  // A host may report a prompt only when its answer is done. The prompt's record has the true time.
  for (const [{ at }, id] of prompts) times.set(id, Math.min(times.get(id) ?? 0, Date.parse(at)))

  /** @type {Event[]} */
  const events = switches.map(({ at, on }) => ({ at: Date.parse(at), mark: on ? 'on' : 'off' }))
  if (switches[0]?.on) events.push({ at: 0, mark: 'startedOff' })
  let compaction = records[0]?.compaction ?? 0
  for (const record of records) {
    const at = Date.parse(record.at)
    if (record.kind === 'compaction' || (record.compaction ?? 0) > compaction) events.push({ at: at - 1, mark: 'compacted' })
    compaction = Math.max(compaction, record.compaction ?? 0)
    events.push({ at, record, ofPrompt: prompts.has(record) })
  }
  const timed = [...times]
  return Map.groupBy(events.sort((a, b) => a.at - b.at),
    ({ at, record }) => (record && prompts.get(record)) ?? timed.findLast(([, time]) => time <= at)?.[0] ?? '')
}

/**
 * Finds the turn that each prompt's record answers: of those with its words, the nearest in time.
 * @param {Entry[]} turns
 * @param {RecallRecord[]} records
 * @returns {Map<RecallRecord, string>}
 */
function promptsOf(turns, records) {
  const byStart = Map.groupBy(turns.filter(({ speaker }) => speaker === 'user'), ({ content }) => content.trim().slice(0, START))
  return new Map(records.filter(({ kind }) => PROMPT_KINDS.includes(kind)).flatMap((record) => {
    /** @param {Entry} turn */
    const distance = (turn) => Math.abs(Date.parse(turn.created_at) - Date.parse(record.at))
    const nearest = byStart.get(record.query.slice(0, START))?.sort((a, b) => distance(a) - distance(b)).shift()
    return nearest ? [[record, nearest.id]] : []
  }))
}
