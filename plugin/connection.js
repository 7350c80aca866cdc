import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { within } from './deadline.js'
import { CoreError } from './problems.js'

/** The core's bound on one message, in bytes. */
const maxRequest = 16 << 20
const stderrKept = 2000

// Time is counted in beats of a timer rather than read off the clock, so that a host that was
// busy, or a laptop that slept, is not taken for a silent core.
const beatMs = 100
/** A core that stays silent for this many times the host's wait is replaced. */
const waitsBeforeKill = 5
/** A core that answers pings but leaves a call open for this long is stuck too. */
const longestCallMs = 120_000

/**
 * @typedef {object} OpenCall
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {number} ageMs
 * @property {(result: any) => void} [onLate]
 */

/** One `bowhead rpc` process and the JSON-RPC calls to it. */
export class Connection {
  /** @type {CoreError | undefined} Why the process is gone. */
  failure
  #child
  #waitMs
  #onFailure
  #heartbeat
  #exited
  /** @type {Map<number, OpenCall>} */
  #calls = new Map()
  /** @type {Map<number, OpenCall>} Calls that failed while the core was silent, which it may yet answer. */
  #givenUp = new Map()
  #nextId = 1
  #pinged = false
  #silentMs = 0
  #stderr = ''

  /**
   * @param {string} binary
   * @param {number} waitMs How long the core may be silent before calls fail.
   * @param {(failure: CoreError) => void} onFailure Called once, unless close() came first.
   */
  constructor(binary, waitMs, onFailure) {
    this.#waitMs = waitMs
    this.#onFailure = onFailure
    this.#child = spawn(binary, ['rpc'], { windowsHide: true })
    this.#exited = new Promise(resolve => this.#child.once('close', resolve))
    this.#child.on('error', error => this.#fail(describeStartFailure(binary, error)))
    this.#child.on('close', (code, signal) => this.#fail(describeExit(code, signal, this.#stderr)))
    // A broken pipe is followed by "close", which knows the cause.
    this.#child.stdin.on('error', () => {})
    this.#child.stderr.setEncoding('utf8').on('data', text => {
      this.#stderr = (this.#stderr + text).slice(0, stderrKept)
    })
    createInterface(this.#child.stdout).on('line', line => this.#receive(line))
    this.#heartbeat = setInterval(() => this.#beat(), beatMs).unref()
  }

  /** @returns {number | undefined} */
  get pid() {
    return this.#child.pid
  }

  /** @returns {boolean} */
  get stalled() {
    return this.#silentMs >= this.#waitMs
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {OpenCall['onLate']} [onLate] Takes a result that comes after the call has failed.
   * @returns {Promise<any>}
   */
  async call(method, params, onLate) {
    if (this.failure) throw this.failure
    if (this.stalled) throw notAnswering()
    const id = this.#nextId++
    const line = JSON.stringify({ jsonrpc: '2.0', id, method, params })
    if (Buffer.byteLength(line) > maxRequest) {
      throw new CoreError(`the request is larger than ${maxRequest >> 20} MiB; send less at once`, 'too_large')
    }
    this.#child.stdin.write(`${line}\n`)
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject, ageMs: 0, onLate }))
  }

  /** Ends the core's input, upon which it finishes its writes and exits. One that lingers is killed. */
  async close() {
    if (this.failure) return
    this.#onFailure = () => {}
    this.#child.stdin.end()
    if (!this.stalled) await within(this.#waitMs, this.#exited)
    this.#fail('the core was shut down')
  }

  /** @param {string} line */
  #receive(line) {
    const reply = parseReply(line)
    if (!reply) {
      this.#fail('the core wrote something that is not JSON-RPC; check that the binary is Bowhead')
      return
    }
    this.#pinged = false
    this.#silentMs = 0
    const call = this.#calls.get(reply.id)
    this.#calls.delete(reply.id)
    if (reply.error) call?.reject(new CoreError(reply.error.message, reply.error.data?.code))
    else if (call) call.resolve(reply.result)
    else this.#givenUp.get(reply.id)?.onLate?.(reply.result)
    this.#givenUp.delete(reply.id)
  }

  /** Tells a slow call, whose core still answers pings, from a core that hangs. */
  #beat() {
    if (this.#calls.size === 0 && !this.#pinged) return
    if (!this.#pinged) this.#child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: this.#nextId++, method: 'ping' })}\n`)
    this.#pinged = true
    this.#silentMs += beatMs
    if (this.stalled) this.#rejectCalls(notAnswering())

    const calls = [...this.#calls.values()]
    for (const call of calls) call.ageMs += beatMs
    if (this.#silentMs >= this.#waitMs * waitsBeforeKill || calls.some(call => call.ageMs >= longestCallMs)) {
      this.#fail('the core stopped answering and was killed')
    }
  }

  /** @param {string} reason */
  #fail(reason) {
    if (this.failure) return
    this.failure = new CoreError(reason)
    clearInterval(this.#heartbeat)
    if (this.pid) this.#child.kill('SIGKILL')
    // A wrapper script's children may hold the pipes open, which would keep the host from exiting.
    for (const pipe of this.#child.stdio) pipe?.destroy()
    this.#rejectCalls(this.failure)
    this.#onFailure(this.failure)
  }

  /** @param {Error} error */
  #rejectCalls(error) {
    for (const [id, call] of this.#calls) {
      call.reject(error)
      this.#givenUp.set(id, call)
    }
    this.#calls.clear()
  }
}

/** @returns {CoreError} */
function notAnswering() {
  return new CoreError('the core is not answering')
}

/**
 * @param {string} line
 * @returns {{ id: number, result?: unknown, error?: { message: string, data?: { code: string } } } | undefined}
 */
function parseReply(line) {
  try {
    const reply = JSON.parse(line)
    return reply.jsonrpc === '2.0' ? reply : undefined
  } catch {
    return undefined
  }
}

/**
 * @param {string} binary
 * @param {NodeJS.ErrnoException} error
 * @returns {string}
 */
function describeStartFailure(binary, error) {
  const cause = error.code === 'ENOENT' ? 'was not found' : `cannot be run (${error.code})`
  return `the core, ${binary}, ${cause}; run "bowhead setup dsh", or put bowhead on the PATH`
}

/**
 * @param {number | null} code
 * @param {string | null} signal
 * @param {string} stderr
 * @returns {string}
 */
function describeExit(code, signal, stderr) {
  const how = signal ? `was ended by ${signal}` : `exited with status ${code}`
  const [firstLine] = stderr.trim().split('\n')
  return firstLine ? `the core ${how}: ${firstLine.replace(/^bowhead: /, '')}` : `the core ${how}`
}
