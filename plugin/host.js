// The differences between versions of DSH, but for those of its tools in calls.js. Each is detected
// by feature and never by version number. docs/dsh.md says which versions were run.

/** @import { IncomingMessage } from 'node:http' */
/** @import { ContentBlock, Context, Message, Outcome, Session, SessionEvent, SessionLog, SessionRef } from './types.js' */

const pluginName = 'bowhead'

/** Log format 4 (DSH 0.1.7) refuses the source kind "plugin" and wants "plugin:<name>". */
const namedKindsSince = 4

/**
 * All of a session's events. DSH 0.1.2 replaced the `events` property with methods.
 * @param {SessionLog} log
 * @returns {readonly SessionEvent[]}
 */
export function eventsOf(log) {
  return log.snapshotEvents?.() ?? log.events ?? []
}

/**
 * The events that the model sees, in order.
 * @param {Session} session
 * @returns {SessionEvent[]}
 */
export function visibleEvents(session) {
  const events = session.eventAt ? [] : eventsOf(session)
  return session.surface.nodes.flatMap(seq => session.eventAt?.(seq) ?? events[seq] ?? [])
}

/**
 * How many of a fork's events are copies. Newer hosts count them on the session, older ones in its header.
 * @param {SessionLog} log
 * @returns {number}
 */
export function inheritedCount({ header, inheritedEventCount }) {
  return inheritedEventCount ?? header.seedLength ?? 0
}

/**
 * Describes a session to the core. A fork's own positions begin after the time of its last copied event.
 * @param {SessionLog} log
 * @returns {SessionRef}
 */
export function describeSession(log) {
  const { id, cwd, origin, parentSession } = log.header
  const seq = inheritedCount(log) - 1
  const lastCopy = seq < 0 ? undefined : log.eventAt?.(seq) ?? eventsOf(log)[seq]
  return { id, cwd, subagent: origin === 'subagent', parent: parentSession, seed_length: lastCopy ? lastCopy.time + 1 : 0 }
}

/**
 * @param {ContentBlock[]} content
 * @returns {string}
 */
export function textOf(content) {
  return content.flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/** DSH sends this in the user's name, with the files that are attached to a goal. */
const goalNotice = 'Reference attachments for the goal objective.'

/**
 * What the user typed in a message. It is empty for what the host, a plugin or a subagent added,
 * and for a guest's words: DSH names a principal only if that is not its owner.
 * @param {Message} message
 * @returns {string}
 */
export function promptOf({ source, content }) {
  const text = source.kind === 'user' && !source.principal ? textOf(content) : ''
  return text === goalNotice ? '' : text
}

/**
 * Whether the event is the user's "/memory on" or "/memory off".
 * @param {SessionEvent} event
 * @returns {boolean}
 */
export function isSwitch({ type, data }) {
  return type === 'command/run' && data.name === 'memory' && /^\s*(on|off)\s*$/i.test(data.args)
}

/**
 * A message from this plugin. Its source has no further field, since log migrations refuse any.
 * @param {number} logFormat
 * @param {string} id
 * @param {string} text
 * @returns {Message}
 */
export function ownMessage(logFormat, id, text) {
  const source = logFormat >= namedKindsSince ? { kind: `plugin:${pluginName}` } : { kind: 'plugin', plugin: pluginName }
  return { id, role: 'user', content: [{ type: 'text', text }], source: { ...source, form: 'recall' } }
}

/**
 * @param {Message} message
 * @returns {boolean}
 */
export function isOwnMessage({ source }) {
  return source.kind === `plugin:${pluginName}` || (source.kind === 'plugin' && source.plugin === pluginName)
}

/**
 * Whether the event is the summary that stands in for compacted messages. Its source differs
 * between versions, but it is always a user message that replaces others.
 * @param {SessionEvent} event
 * @returns {boolean}
 */
export function isCompaction(event) {
  return event.type === 'user/message' && typeof event.surfaceOp === 'object'
}

/**
 * The outcome in a `tool/result` event. Before log format 4 it is wrapped in a content block.
 * @param {SessionEvent} event
 * @returns {Outcome & { toolCallId: string }}
 */
export function toolOutcome({ data: { message } }) {
  return 'toolCallId' in message ? message : message.content[0]
}

/**
 * Whether the event records a tool that the model called from its own code.
 * @param {SessionEvent} event
 * @returns {boolean}
 */
export function isCallFromCode({ type }) {
  return type === 'tool/code-dispatch' || type === 'tool/ptc-dispatch'
}

/**
 * Whether DSH would refuse this request to its own API. Newer hosts sign a browser in, and a
 * plugin's routes must ask for that themselves.
 * @param {Context} ctx
 * @param {IncomingMessage} request
 * @returns {boolean}
 */
export function lacksSignIn({ connection }, request) {
  return Boolean(connection.requestRejection?.(request))
}

/**
 * The session in which the user speaks: this one, or the one that a chain of subagents began in.
 * @param {Context} ctx
 * @param {Session} session
 * @returns {Session}
 */
export function topSession(ctx, session) {
  const { subagent, parent } = describeSession(session)
  const above = subagent && parent ? ctx.get('agents')?.get(parent) : undefined
  return above ? topSession(ctx, above.session) : session
}
