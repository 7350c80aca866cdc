import { randomUUID } from 'node:crypto'
import { within } from './deadline.js'
import { describeSession, isCompaction, isOwnMessage, ownMessage, promptOf, visibleEvents } from './host.js'
import { maxText } from './transcript.js'

/** @import { Bowhead } from './index.js' */
/** @import { Call, Context, Message, Session } from './types.js' */

/** A block's message id is this and the id of its recall record, so the log itself says what is in view. */
const idPrefix = 'bowhead-'

/**
 * Appends the core's block to each prompt, to the results of tool calls, and to the first request after a compaction.
 * @param {Context} ctx
 * @param {Bowhead} bowhead
 */
export function injectBlocks(ctx, { core, capture, problems }) {
  /** @type {WeakMap<Session, number>} The latest compaction that the core has answered. */
  const answered = new WeakMap()

  /**
   * @param {Session} session
   * @param {{ prompt?: string, calls?: Call[] }} news
   * @param {AbortSignal} signal
   * @returns {Promise<Message[]>} The block, if there is one.
   */
  async function recall(session, { prompt = '', calls = [] }, signal) {
    const described = capture.describe(session)
    if (described.subagent) return []
    const view = viewOf(session)
    const compacted = view.compaction !== (answered.get(session) ?? 0)
    const midTurn = !prompt && !compacted
    if (midTurn && calls.length === 0) return []

    /** @param {{ text: string, record: string }} block */
    const withdraw = ({ text, record }) => {
      if (text) void problems.contain(() => core.call('undelivered', { session: described, id: record }))
    }
    // Turns that left the view can only come back if the core has them.
    const captured = compacted ? capture.flush(session) : Promise.resolve()
    const asked = captured.then(() => core.call('context', { session: described, prompt, calls, view, mid_turn: midTurn }, withdraw))
    const block = await within(core.waitMs, asked)
    if (!block || signal.aborted) asked.then(withdraw, () => {})
    if (signal.aborted) return []
    if (!block) throw new Error(`the core did not answer within ${core.waitMs} ms, so a request went without memory`)
    answered.set(session, view.compaction)
    return block.text ? [ownMessage(session.header.version, idPrefix + (block.record || randomUUID()), block.text)] : []
  }

  ctx.on('agent/created', ({ agent }) => {
    void problems.contain(() => core.call('prepare', { session: describeSession(agent.session) }))
  })

  ctx.on('agent/pre-step', async ({ agent, messages: claimed, step, signal }, next) => {
    // The host may compact inside next(), so the view is read afterwards.
    let decision = await next()
    await problems.contain(async () => {
      const { kind, messages = [] } = decision
      // When nothing is left of a step's input the host skips the step, and a block would revive it.
      if (kind !== 'enter' || (messages.length === 0 && (step === 1 || claimed.length > 0))) return
      const prompt = messages.map(promptOf).join('\n').trim().slice(0, maxText)
      const blocks = await recall(agent.session, { prompt, calls: capture.latestCalls(agent.session) }, signal)
      decision = { ...decision, messages: [...messages, ...blocks] }
    })
    return decision
  })

  // When the provider says that the context overflowed, the host compacts and retries with no pre-step.
  ctx.on('agent/request-error', async ({ agent: { session }, signal }, next) => {
    const action = await next()
    await problems.contain(async () => {
      if (action?.kind !== 'retry') return
      for (const block of await recall(session, {}, signal)) session.append('user/message', block, { surfaceOp: 'append' })
    })
    return action
  }, { prepend: true })
}

/**
 * What the model still sees: Bowhead's blocks, the latest compaction, and the first turn after it.
 * Both are named by their times, as positions are.
 * @param {Session} session
 * @returns {{ records: string[], compaction: number, first_position: number }}
 */
export function viewOf(session) {
  const events = visibleEvents(session)
  const blocks = events.filter(event => event.type === 'user/message' && isOwnMessage(event.data))
  const records = blocks.map(event => event.data.id.slice(idPrefix.length))
  const compaction = Math.max(0, ...events.filter(isCompaction).map(event => event.time))
  if (compaction === 0) return { records, compaction, first_position: 0 }

  const kept = events.find(event => ['user/message', 'assistant/message'].includes(event.type) && !isCompaction(event))
  return { records, compaction, first_position: kept?.time ?? compaction }
}
