import { describeCall } from './calls.js'
import { isCallFromCode, isCompaction, promptOf, textOf, toolOutcome } from './host.js'

/** @import { Call, Item, Outcome, SessionEvent, ToolCall, Turn } from './types.js' */

/** This bound, in characters, only keeps a request under the core's limit. The core keeps far less. */
export const maxText = 1 << 19
/** A long run of tool calls is split into turns of about this many, so that each trace stays short. */
const toolsPerTurn = 20
/** A program can make any number of calls in one step. They go on once they hold this many characters. */
const maxCallsSize = 1 << 20

/**
 * Reads a session's events as turns. An assistant's turn is one thing that it said and the tools
 * that it then used. Each step's edits and commands go ahead of it in a turn with no text,
 * so that they outlast a host that is killed.
 *
 * A turn's position is its time, raised where needed to keep rising. DSH renumbers events when it
 * is upgraded, but keeps their times. So the same events always give the same turns, live or from a
 * stored log of any format.
 */
export class Transcript {
  /** @type {string} Where the agent works now. */
  directory
  /** @type {Call[]} The calls of the step that has just ended. */
  latestCalls = []
  #emit
  #position
  /** @type {{ opening: SessionEvent, text: string, tools: ToolCall[], until: number } | undefined} The turn that may still gain tools. */
  #open
  /** @type {Map<string, { name: string, arguments: unknown, directory: string }>} */
  #awaitingResult = new Map()
  /** @type {Call[]} */
  #calls = []
  #callsSize = 0
  /** @type {string[]} */
  #steps = []

  /**
   * @param {string} directory
   * @param {number} firstPosition
   * @param {(item: Item) => void} emit Takes each turn once it is complete, in order.
   */
  constructor(directory, firstPosition, emit) {
    this.directory = directory
    this.#position = firstPosition - 1
    this.#emit = emit
  }

  /**
   * Reads an event that is not this session's to capture.
   * @param {SessionEvent} event
   */
  skim({ type, data }) {
    if (type === 'working-directory/change') this.directory = data.cwd
  }

  /** @param {SessionEvent} event */
  read(event) {
    const { type, data } = event
    // A turn belongs to one folder, since the next may be excluded from memory.
    if (isCompaction(event) || type === 'working-directory/change') this.#closeTurn(event)
    // Any other replacement is a shortened copy of an event that was already read.
    else if (typeof event.surfaceOp === 'object') return
    else if (type === 'user/message') this.#readPrompt(event)
    else if (type === 'assistant/message') this.#readAnswer(event)
    else if (type === 'tool/call') this.#awaitingResult.set(data.callId, { ...data, directory: this.directory })
    else if (type === 'tool/result') this.#readResult(event)
    else if (isCallFromCode(event)) this.#addCall(event, { ...data, directory: this.directory }, data)
    else if (type === 'step/start') this.latestCalls = []
    else if (type === 'step/end') this.#closeCalls(event)
    else if (type === 'turn/end') this.#readEnd(event)
    // DSH's fallback title is the start of the first prompt, cut anywhere.
    else if (type === 'session/title' && data.source?.kind !== 'fallback') this.#emitTurn(event, { title: data.title })
    this.skim(event)
  }

  /** @param {SessionEvent} event */
  #readPrompt(event) {
    const text = promptOf(event.data).slice(0, maxText)
    if (!text.trim()) return
    this.#closeTurn(event)
    this.#emitTurn(event, { speaker: 'user', text })
  }

  /** @param {SessionEvent} event */
  #readAnswer(event) {
    const text = textOf(event.data.message.content).slice(0, maxText)
    if (this.#open && !text.trim() && this.#open.tools.length < toolsPerTurn) return
    this.#closeTurn(event)
    this.#open = { opening: event, text, tools: [], until: event.time }
  }

  /** @param {SessionEvent} event */
  #readResult(event) {
    const outcome = toolOutcome(event)
    const made = this.#awaitingResult.get(outcome.toolCallId)
    this.#awaitingResult.delete(outcome.toolCallId)
    if (made) this.#addCall(event, made, outcome)
  }

  /**
   * @param {SessionEvent} event
   * @param {{ name: string, arguments: unknown, directory: string }} made
   * @param {Outcome} outcome
   */
  #addCall(event, made, outcome) {
    const { tool, call } = describeCall(made.name, made.arguments, outcome, made.directory)
    this.#steps.push(made.name)
    if (this.#open && this.#open.tools.length < 2 * toolsPerTurn) {
      this.#open.tools.push(tool)
      this.#open.until = event.time
    }
    if (!call) return
    this.#calls.push(call)
    this.#callsSize += (call.command?.length ?? 0) + (call.text?.length ?? 0) + (call.replaced?.length ?? 0)
    if (this.#callsSize >= maxCallsSize) this.#closeCalls(event)
  }

  /** @param {SessionEvent} event */
  #readEnd(event) {
    this.#closeTurn(event)
    const end = { position: this.#advance(event.time), aborted: event.data.reason?.kind !== 'completed', steps: this.#steps }
    this.#emit({ end, position: end.position, seq: event.seq, directory: this.directory })
    this.#steps = []
    this.latestCalls = []
    this.#awaitingResult.clear()
  }

  /** @param {SessionEvent} event */
  #closeCalls(event) {
    if (this.#calls.length === 0) return
    // A read can bring a reminder, but leaves nothing to capture.
    const calls = this.#calls.filter(call => call.kind !== 'read')
    if (calls.length > 0) this.#emitTurn(event, { calls })
    this.latestCalls = this.#calls
    this.#calls = []
    this.#callsSize = 0
  }

  /** @param {SessionEvent} event */
  #closeTurn(event) {
    this.#closeCalls(event)
    if (!this.#open) return
    const { opening, text, tools, until } = this.#open
    if (text.trim() || tools.length > 0) this.#emitTurn(opening, { text, tools }, until)
    this.#open = undefined
  }

  /**
   * @param {SessionEvent} event
   * @param {Partial<Turn>} content
   * @param {number} [until] When the turn was complete.
   */
  #emitTurn({ seq, time }, content, until = time) {
    const position = this.#advance(until)
    const turn = { position, speaker: /** @type {const} */ ('assistant'), text: '', at: new Date(time).toISOString(), ...content }
    this.#emit({ turn, position, seq, directory: this.directory })
  }

  /**
   * @param {number} time
   * @returns {number}
   */
  #advance(time) {
    this.#position = Math.max(this.#position + 1, time)
    return this.#position
  }
}
