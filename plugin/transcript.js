import { isCallFromCode, isCompaction, toolOutcome } from './host.js'

/** @import { ContentBlock, Message, SessionEvent, ToolCall, Turn, TurnEnd } from './types.js' */

// These bounds, in characters, only keep a request under the core's limit. The core keeps far less.
const maxText = 1 << 19
const maxArgument = 2000
const maxArguments = 1 << 14
const maxError = 2000
/** A long run of tool calls is split into turns of about this many, so that each trace stays short. */
const callsPerTurn = 20

/**
 * @param {ContentBlock[]} content
 * @returns {string}
 */
function textOf(content) {
  return content.flatMap(block => (block.type === 'text' ? [block.text] : [])).join('\n')
}

/**
 * What the user typed in a message. It is empty for what the host or a plugin added.
 * @param {Message} message
 * @returns {string}
 */
export function promptOf(message) {
  return message.source.kind === 'user' ? textOf(message.content).slice(0, maxText) : ''
}

/**
 * Reads a session's events as turns. An assistant's turn is one thing that it said and the tool
 * calls that followed. The same events always give the same turns, live or from a stored log.
 */
export class Transcript {
  #emit
  /** @type {Turn | undefined} The assistant's turn that may still gain tool calls. */
  #open
  /** @type {Map<string, ToolCall>} */
  #awaitingResult = new Map()
  /** @type {string[]} */
  #steps = []

  /** @param {(item: Turn | TurnEnd) => void} emit Takes each turn once it is complete, in order. */
  constructor(emit) {
    this.#emit = emit
  }

  /** @param {SessionEvent} event */
  read(event) {
    const { type, data } = event
    if (isCompaction(event)) this.#closeTurn()
    // Any other replacement is a shortened copy of an event that was already read.
    else if (typeof event.surfaceOp === 'object') return
    else if (type === 'user/message') this.#readPrompt(event)
    else if (type === 'assistant/message') this.#readAnswer(event)
    else if (type === 'tool/call') this.#awaitingResult.set(data.callId, this.#addCall(data.name, data.arguments))
    else if (type === 'tool/result') this.#readResult(event)
    else if (isCallFromCode(event)) this.#addCall(data.name, JSON.stringify(data.arguments ?? {})).error = errorOf(data)
    else if (type === 'turn/end') this.#readEnd(event)
  }

  /** @param {SessionEvent} event */
  #readPrompt(event) {
    const text = promptOf(event.data)
    if (!text.trim()) return
    this.#closeTurn()
    this.#emit(newTurn(event, 'user', text))
  }

  /** @param {SessionEvent} event */
  #readAnswer(event) {
    const text = textOf(event.data.message.content).slice(0, maxText)
    if (this.#open && !text.trim() && this.#open.tools.length < callsPerTurn) return
    this.#closeTurn()
    this.#open = newTurn(event, 'assistant', text)
  }

  /**
   * @param {string} name
   * @param {string} json
   * @returns {ToolCall}
   */
  #addCall(name, json) {
    const call = { name, arguments: shortenArguments(json) }
    this.#steps.push(name)
    // A program in the code preset can make any number of calls in one step.
    if (this.#open && this.#open.tools.length < 2 * callsPerTurn) this.#open.tools.push(call)
    return call
  }

  /** @param {SessionEvent} event */
  #readResult(event) {
    const outcome = toolOutcome(event)
    const call = this.#awaitingResult.get(outcome.toolCallId)
    if (call) call.error = errorOf(outcome)
  }

  /** @param {SessionEvent} event */
  #readEnd({ seq, data }) {
    this.#closeTurn()
    this.#emit({ position: seq, aborted: data.reason?.kind !== 'completed', steps: this.#steps })
    this.#steps = []
  }

  #closeTurn() {
    if (this.#open && (this.#open.text.trim() || this.#open.tools.length > 0)) this.#emit(this.#open)
    this.#open = undefined
    this.#awaitingResult.clear()
  }
}

/**
 * @param {SessionEvent} event
 * @param {Turn['speaker']} speaker
 * @param {string} text
 * @returns {Turn}
 */
function newTurn({ seq, time }, speaker, text) {
  return { position: seq, speaker, text, tools: [], at: new Date(time).toISOString() }
}

/**
 * Drops bulk, such as a written file's content, and keeps the rest readable as JSON.
 * @param {string} json
 * @returns {string}
 */
function shortenArguments(json) {
  if (json.length <= maxArgument) return json
  try {
    const short = JSON.stringify(JSON.parse(json), (_, value) => (typeof value === 'string' ? wholeLines(value) : value))
    return short.length <= maxArguments ? short : '{}'
  } catch {
    return '{}'
  }
}

/**
 * The start of a text. It ends between lines where it can, since half a secret is hard to recognise.
 * @param {string} text
 * @returns {string}
 */
function wholeLines(text) {
  if (text.length <= maxArgument) return text
  const lineEnd = text.lastIndexOf('\n', maxArgument)
  return text.slice(0, lineEnd > 0 ? lineEnd : maxArgument)
}

/**
 * Why a call failed, if it did. DSH does not count a command's exit status as an error, and
 * reports it on the output's last line.
 * @param {{ isError?: boolean, content: ContentBlock[] }} outcome
 * @returns {string | undefined}
 */
function errorOf({ isError, content }) {
  const text = textOf(content)
  if (isError) return wholeLines(text) || 'failed'
  const lines = text.slice(-maxError).trimEnd().split('\n')
  if (!/^\[exit code: -?\d+\]$/.test(lines[lines.length - 1])) return undefined
  return lines.slice(text.length > maxError ? 1 : 0).slice(-3).join('\n')
}
