import { backfill } from './backfill.js'
import { messageOf } from './problems.js'

/** @import { Bowhead } from './index.js' */
/** @import { Command, Context, Session } from './types.js' */

/** @typedef {(session: Session, input: string, signal: AbortSignal) => Promise<string>} Action */

const usage = 'on | off | status | why [ID] | backfill'

/**
 * Adds /memory and /dream. Neither makes a call to the model in the chat.
 * @param {Context} ctx
 * @param {Bowhead} bowhead
 */
export function addCommands(ctx, { core, capture, jobs, problems }) {
  /**
   * @param {string} method
   * @param {Session} session
   * @param {object} [params]
   * @returns {Promise<string>}
   */
  async function ask(method, session, params) {
    core.start()
    // What was said before a switch must be judged by the state before it.
    await capture.flush(session)
    const { text } = await core.call(method, { session: capture.describe(session), ...params })
    return text
  }

  /** @type {Action} */
  async function status(session) {
    const state = await ask('status', session).catch(error => `Memory is not working: ${messageOf(error)}`)
    const recent = problems.list()
    return [state, `Core: ${core.describe()}`, ...(recent.length > 0 ? ['Recent problems:', ...recent] : [])].join('\n')
  }

  /** @type {Action} */
  async function captureEarlierSessions(_session, _input, signal) {
    core.start()
    const { sessions, turns, unreadable } = await backfill(ctx, core, signal)
    return [`Sessions read: ${sessions}. New turns: ${turns}.`, ...unreadable.map(line => `Could not read ${line}`)].join('\n')
  }

  /** @type {Map<string, Action>} */
  const actions = new Map([
    ['on', session => ask('switch', session, { on: true })],
    ['off', session => ask('switch', session, { on: false })],
    ['status', status],
    ['why', (session, id) => ask('why', session, { id })],
    ['backfill', captureEarlierSessions],
  ])

  /** @type {Action} */
  function memory(session, input, signal) {
    const [word, ...rest] = input.split(/\s+/)
    const name = word.toLowerCase() || 'status'
    const action = actions.get(name)
    if (!action || rest.length > (name === 'why' ? 1 : 0)) throw new Error(`Usage: /memory ${usage}`)
    return action(session, rest[0] ?? '', signal)
  }

  /** @type {Action} */
  async function dream(session) {
    const text = await ask('dream', session)
    jobs.drain()
    return text
  }

  /** @type {Command[]} */
  const commands = [
    { name: 'memory', description: 'Switch memory for this session, or see what it did', input: { hint: usage }, handler: handlerOf(memory) },
    { name: 'dream', description: "Consolidate this session's memories now", handler: handlerOf(dream) },
  ]
  ctx.inject(['commands'], scope => {
    for (const command of commands) void problems.contain(() => scope.commands.register(command))
  })
}

/**
 * @param {Action} action
 * @returns {Command['handler']}
 */
function handlerOf(action) {
  return async ({ agent, rawInput, signal }) => {
    try {
      return { kind: 'success', text: await action(agent.session, rawInput.trim(), signal) }
    } catch (error) {
      return { kind: 'error', text: messageOf(error) }
    }
  }
}
