// Puts DSH's tool calls into the core's terms: a read, an edit or a command.
import { dirname, resolve } from 'node:path'
import { textOf } from './host.js'

/** @import { Call, Outcome, ToolCall } from './types.js' */

// These bounds, in characters, only keep a request under the core's limit. The core keeps far less.
const maxCode = 1 << 18
const maxOutput = 1 << 16
const maxArgument = 2000
const maxArguments = 1 << 14

const shells = ['bash', 'pwsh']
/** DSH does not count a command's failure as an error. It says so in the last line, in these ways. */
const failureMark = /(^|\n)\[(exit code:|Command finished with exit code|killed by signal:) (?!0\])[-\w]+\]\s*$/
/** The lasting shell of the minimal preset has two more, for when it has to be replaced. */
const resetMark = /^Your command timed out after|(^|\n)\[shell (exited: code|killed by signal:) (?!0\])[-\w]+\]\n.*$/
/** A command that goes on in the background, or that the user stopped, has neither passed nor failed. */
const unfinishedMark = /^started background job |(^|\n)\[(stopped: |still running )/

/**
 * Describes a call that has returned. `tool` is its line in the assistant's turn, and `call` is
 * missing unless it read a file, changed one or ran a command.
 * @param {string} name
 * @param {unknown} given The arguments, or their JSON.
 * @param {Outcome} outcome
 * @param {string} directory Where the agent works.
 * @returns {{ tool: ToolCall, call?: Call }}
 */
export function describeCall(name, given, { isError, content }, directory) {
  const args = stringsOf(given)
  const output = textOf(content)
  const file = args.file_path ?? args.path
  const path = file && resolve(directory, file)
  const folder = path ? dirname(path) : resolve(directory, args.workdir ?? '')
  const tool = { name, arguments: shortenArguments(args), folder }
  if (isError) return { tool: { ...tool, error: endsOf(output) || 'failed' } }

  if (shells.includes(name) && args.command && !unfinishedMark.test(output)) {
    const failed = failureMark.test(output) || resetMark.test(output)
    const error = failed ? endsOf(output.replace(/^\[stderr\]\n/m, '')) : undefined
    return { tool: { ...tool, error }, call: { kind: 'command', command: startOf(args.command, maxOutput), failed, text: error, folder } }
  }
  const action = name === 'str_replace_editor' ? args.command : name
  if (path && ['read', 'view'].includes(action)) return { tool, call: { kind: 'read', path, text: linesRead(output), folder } }
  if (!path || !['write', 'edit', 'create', 'str_replace', 'insert'].includes(action)) return { tool }
  const text = startOf(args.content ?? args.new_string ?? args.file_text ?? args.new_str ?? '', maxCode)
  return { tool, call: { kind: 'edit', path, text, replaced: startOf(args.old_string ?? args.old_str ?? '', maxCode), folder } }
}

/**
 * The arguments that are text. A model may send anything.
 * @param {unknown} given
 * @returns {Record<string, string>}
 */
function stringsOf(given) {
  try {
    const entries = Object.entries(typeof given === 'string' ? JSON.parse(given) : given)
    return Object.fromEntries(entries.filter(([, value]) => typeof value === 'string'))
  } catch {
    return {}
  }
}

/**
 * Drops bulk, such as a written file's content.
 * @param {Record<string, string>} args
 * @returns {string}
 */
function shortenArguments(args) {
  const json = JSON.stringify(args, (_, value) => (typeof value === 'string' ? startOf(value, maxArgument) : value))
  return json.length <= maxArguments ? json : '{}'
}

/**
 * A file's lines, without the numbers and the frame that DSH's two readers add.
 * @param {string} output
 * @returns {string}
 */
function linesRead(output) {
  const lines = Array.from(output.matchAll(/\n(?:\d+: | *\d+ {2})([^\n]*)/g), match => match[1])
  return startOf(lines.join('\n'), maxCode)
}

/**
 * The start of a text. It ends between lines where it can, since half a secret is hard to recognise.
 * @param {string} text
 * @param {number} limit
 * @returns {string}
 */
function startOf(text, limit) {
  if (text.length <= limit) return text
  const lineEnd = text.lastIndexOf('\n', limit)
  return text.slice(0, lineEnd > 0 ? lineEnd : limit)
}

/**
 * An output, without its middle if it is long. The cause of a failure may be at either end.
 * @param {string} output
 * @returns {string}
 */
function endsOf(output) {
  if (output.length <= maxOutput) return output
  return startOf(output, maxOutput / 2) + output.slice(-maxOutput / 2).replace(/^[^\n]*/, '')
}
