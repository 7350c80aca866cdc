import { randomUUID } from 'node:crypto'
import { describeSession, ownMessage } from './host.js'
import { messageOf } from './problems.js'

/** @import { Core } from './core.js' */
/** @import { Problems } from './problems.js' */
/** @import { Context, Job, Route, Session, SessionEvent } from './types.js' */

const tickMs = 60_000
/** Headless is gone by then, so it starts no call after its turn that it could only abandon. */
const afterTurnMs = 500
const modelTimeoutMs = 180_000

/** @typedef {{ reply: string, tokens: number, truncated?: boolean, error?: string }} Outcome */

/** Lends the host's model to the core's queue, in side calls that no session sees or waits for. */
export class Jobs {
  #ctx
  #core
  #problems
  #ticker
  #closing = new AbortController()
  /** @type {Promise<void> | undefined} */
  #draining
  #mayHaveWork = false
  #dreamAsked = false
  /** The format of the host's logs, which decides the form of a message. */
  #logFormat = 0

  /**
   * @param {Context} ctx
   * @param {Core} core
   * @param {Problems} problems
   */
  constructor(ctx, core, problems) {
    this.#ctx = ctx
    this.#core = core
    this.#problems = problems
    this.#ticker = setInterval(() => void problems.contain(() => this.#tick()), tickMs).unref()
  }

  /**
   * @param {Session} session
   * @param {SessionEvent} event
   */
  observe(session, { type, data }) {
    this.#logFormat = session.header.version
    // By its first step a turn has its block, so the queue takes nothing from it.
    if (type === 'step/start' && data.step === 1) void this.#problems.contain(() => this.#tick())
    else if (type === 'step/start' && this.#dreamAsked) this.drain()
    if (type === 'step/start') this.#dreamAsked = false
    if (type === 'tool/call' && data.name === 'memory_dream') this.#dreamAsked = true
    if (type === 'turn/end') setTimeout(() => this.drain(), afterTurnMs).unref()
  }

  /** Works through the queue in the background, one job at a time. */
  drain() {
    this.#mayHaveWork = true
    this.#draining ??= this.#problems.contain(() => this.#runAll()).finally(() => {
      this.#draining = undefined
    })
  }

  /** Stops the job under way and gives it back to the queue. */
  async close() {
    clearInterval(this.#ticker)
    this.#closing.abort()
    await this.#draining
  }

  /** Tells the core which sessions may dream. */
  async #tick() {
    const agents = this.#ctx.get('agents')?.list() ?? []
    const live = agents.map(({ session, status }) => ({ ...describeSession(session), busy: status !== 'idle' }))
    const archived = [...(this.#ctx.get('workspaceRegistry')?.archivedSessionIds ?? [])]
    await this.#core.call('tick', { live, archived })
    this.drain()
  }

  async #runAll() {
    while (this.#mayHaveWork && !this.#closing.signal.aborted) {
      this.#mayHaveWork = false
      /** @type {{ job?: Job }} */
      const { job } = await this.#core.call('job/claim')
      if (!job) continue
      const outcome = await this.#run(job)
      if (outcome.error && this.#closing.signal.aborted) await this.#core.call('job/release', { id: job.id })
      else await this.#core.call('job/finish', { id: job.id, ...outcome })
      // After a failure the next job would meet the same provider, so it waits for a later drain.
      this.#mayHaveWork = !outcome.error
    }
  }

  /**
   * @param {Job} job
   * @returns {Promise<Outcome>}
   */
  async #run({ session, system, prompt, maxTokens }) {
    /** @type {Outcome} */
    const outcome = { reply: '', tokens: 0, error: 'the reply ended early' }
    try {
      const signal = AbortSignal.any([this.#closing.signal, AbortSignal.timeout(modelTimeoutMs)])
      signal.throwIfAborted()
      const llm = this.#ctx.get('llm')
      const route = this.#routeOf(session)
      if (!llm || !route) throw new Error('this DSH profile has no model')
      const { provider, model } = route
      // Thinking would use up the reply's tokens, and each provider has its own names for efforts.
      const { reasoning } = await llm.resolveModelInfo(provider, model)
      const effort = reasoning?.efforts.some(({ id }) => id === 'off') ? { reasoningEffort: 'off' } : {}
      const messages = [ownMessage(this.#logFormat, randomUUID(), prompt)]

      for await (const chunk of llm.stream({ provider, model, ...effort, system, messages, maxTokens, signal })) {
        if (chunk.type === 'text-delta') outcome.reply += chunk.text
        if (chunk.type === 'usage') {
          const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage
          outcome.tokens = inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
        }
        if (chunk.type === 'finish') {
          const { kind, failure } = chunk.reason
          outcome.truncated = kind === 'max-tokens'
          outcome.error = failure && `${failure.code}: ${failure.message}`
        }
      }
    } catch (error) {
      outcome.error = messageOf(error)
    }
    return outcome
  }

  /**
   * A live session's words go to the model that has already heard them; others to the default one.
   * @param {string} sessionId
   * @returns {Route | undefined}
   */
  #routeOf(sessionId) {
    const own = this.#ctx.get('agents')?.get(sessionId)?.session.requestHeader()?.config
    return own ?? this.#ctx.get('agentDefaultModel')?.currentSelection()
  }
}
