// The server's messages that a user of the page can meet, each with the phrase that the page says instead.
// They are written for a terminal, in English and with ids, and the API's codes are too few to tell them apart.

/** @import { Key } from './text.js' */

/**
 * A part of a message as it stands in the Go source, which a test checks; its phrase; and a name for each of its values.
 * @typedef {[source: string, phrase: Key, ...values: string[]]} Cause
 */

/**
 * The phrase says all that there is to say.
 * @type {Cause[]}
 */
export const REFUSALS = [
  ['after you read it; look at it again', 'error.changed'],
  ['no memory has the id', 'cause.noteGone'],
  ['change its current version, or bring it back first', 'cause.retired'],
  ['was superseded, not forgotten', 'cause.retired'],
  ['name two different current notes', 'cause.retired'],
  [', not superseded;', 'cause.notSuperseded'],
  ['awaits no review', 'cause.decided'],
  ['none of your last %d decisions', 'cause.tooOldToUndo'],
  ['has been undone already', 'cause.undone'],
  ['change at most %d at once', 'cause.tooMany', 'most'],
  ['erase at most %d at once', 'cause.tooMany', 'most'],
  ['words; give at most %d', 'cause.tooManyWords', 'most'],
  ['no recall record has the id', 'cause.recordGone'],
  ['no project is called', 'cause.projectGone'],
  ['its project is gone', 'cause.projectGone'],
  ['this project is excluded from memory', 'cause.excluded'],
  ['memory is switched off;', 'cause.switchedOff'],
  ['memory is off in this session', 'error.off'],

  ['of project %s, and it takes its %s role', 'cause.role', 'project', 'role'],
  ['only an operator of this server can', 'cause.operator'],
  ['there is no user %s; an operator', 'cause.noUser', 'user'],
  ["is not a user's name; use up to %d of", 'cause.badName', 'most'],
  ['the user %s exists;', 'cause.nameTaken', 'user'],
  ['%s is not a member;', 'cause.noMember', 'user'],
  ["%s is the project's only admin", 'cause.onlyAdmin', 'user'],
  ['%s has %d tokens; revoke one', 'cause.tooManyTokens', 'user', 'most'],
  ['requests a second; try again', 'error.rate_limited'],
  ['ask its operator to look up request %s', 'cause.server', 'id'],
  ['the server runs an older Bowhead', 'cause.olderServer'],
  ['writes wait to be sent first', 'cause.backlog'],
  ['so this is queued on disk', 'cause.queued'],

  ["Bowhead's Markdown export is for reading", 'cause.ownMarkdown'],
  ["it looks like an agent's transcript", 'cause.transcript'],
  ['the text is not UTF-8, or holds a zero byte', 'cause.encoding'],
  ['the file is empty; export it again', 'cause.emptyFile'],
  ['the database is empty; meow may keep', 'cause.emptyDatabase'],
  ['the body is over %s; ', 'cause.upload', 'size'],
  ['kept changing while it was copied', 'cause.busyFile'],
  ['is not among what was found', 'cause.fileGone'],

  ['this store is in PostgreSQL; back it up', 'backups.elsewhere'],
  ['this works only on a store itself', 'backups.elsewhere'],
  ['there is no backup %q;', 'cause.backupGone'],
  ['is no Bowhead store; choose another', 'cause.backupDamaged'],
  ['the log does not verify', 'cause.log'],
  ['the oldest turns were dropped, %d in all', 'cause.dropped', 'n'],

  ['the model spent its tokens on thinking', 'cause.thinking'],
  ["the model's reply was ", 'cause.reply'],
  ['no model took it up', 'cause.noModel'],
  ['the model never answered', 'cause.noModel'],
  ['memory was switched off', 'cause.stopped'],
  ['it was switched off in the settings', 'cause.stopped'],
  ["it takes the project's writer role", 'cause.notWriter'],
]

/**
 * The message also has a path, or the words of a disk, a parser or a provider, and so stays at hand. The first that fits holds.
 * @type {Cause[]}
 */
export const FAULTS = [
  ['the call to the model failed', 'cause.call'],
  ["the prompt did not fit the model's context", 'cause.context'],
  ['`bowhead model pull` again to go on', 'cause.download'],
  ['does not match its checksum', 'cause.download'],
  ['repair it with `bowhead model pull`', 'cause.modelDamaged'],
  ['is neither a folder nor in `bowhead model list`', 'cause.embedding'],
  ['choose another, or serve it through embedding.url', 'cause.embedding'],
  ['embedding.url is set and embedding.model is not', 'cause.embedding'],
  ['check the server and the embedding settings', 'cause.embedding'],

  ['correct or remove that line', 'cause.settings'],
  ['correct that line, or run', 'cause.settings'],
  ['correct line %d: ', 'cause.settings'],
  ['another process is holding', 'cause.locked'],
  ['another process is still reading', 'cause.locked'],
  ['free some space', 'cause.disk'],
  ['make it and its folder writable', 'cause.disk'],
  ['from a newer Bowhead, and this one reads', 'cause.newerStore'],
  ['PostgreSQL cannot be reached', 'cause.database'],
  ['PostgreSQL is busy', 'cause.database'],
  ['the server %s is away', 'cause.serverAway'],

  ['is in no format that Bowhead imports', 'cause.format'],
  ['it does not start with { or [', 'cause.format'],
  ['it is not a SQLite database', 'cause.damagedFile'],
  ['the database is damaged (%s); import', 'cause.damagedFile'],
  ['it cannot be unpacked', 'cause.damagedFile'],
  // Whatever else is wrong in an imported file comes after its place.
  ['line %d: ', 'cause.line'],
  ['over the limit of %d; shorten', 'cause.tooLong', 'most'],
]

/**
 * @param {string} message
 * @returns {{phrase: Key, values: Record<string, string | number>, saysAll: boolean} | undefined}
 */
export function causeOf(message) {
  for (const cause of [...REFUSALS, ...FAULTS]) {
    const [source, phrase, ...names] = cause
    const found = patternOf(source).exec(message)
    if (!found) continue
    const isNumber = (source.match(/%\w/g) ?? []).map((verb) => verb === '%d')
    const values = Object.fromEntries(names.map((name, i) => [name, isNumber[i] ? Number(found[i + 1]) : found[i + 1]]))
    return { phrase, values: { line: /\bline (\d+): /.exec(message)?.[1] ?? '', ...values }, saysAll: REFUSALS.includes(cause) }
  }
  return undefined
}

/** @param {string} source */
function patternOf(source) {
  return new RegExp(source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('%d', '(\\d+)').replace(/%s$/, '(.+)').replace(/%[sq]/g, '(.+?)'))
}
