// Written by `bowhead setup opencode`, which replaces it each time.
// It hands OpenCode's events to Bowhead, and adds what comes back to the conversation.
import { execFile } from 'node:child_process'

const [binary, ...args] = ['bowhead', 'hook', '--agent', 'opencode']
const timeout = 10_000

/**
 * @typedef {{ sessionID: string }} InSession
 * @typedef {{ session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> } }} Client
 */

/**
 * Resolves to the block for an event. Whatever fails, the turn goes on without one.
 * @param {object} event
 * @returns {Promise<string>}
 */
function runHook(event) {
  return new Promise(resolve => {
    const child = execFile(binary, args, { timeout, windowsHide: true }, (_error, stdout) => resolve(stdout))
    child.stdin?.on('error', () => {}).end(JSON.stringify(event))
  }).then(reply => JSON.parse(reply).hookSpecificOutput.additionalContext).catch(() => '')
}

/** @param {{ client: Client, directory: string }} host */
export async function Bowhead({ client, directory }) {
  /** @type {Map<string, string>} The session that each one works for, which is itself unless it is a subagent's. */
  const roots = new Map()
  /** @type {Map<string, string>} The last text of each session that is at work. */
  const answers = new Map()
  /** @type {Set<string>} The sessions whose next text is a summary. */
  const compacting = new Set()
  /** @type {Promise<unknown>} OpenCode does not wait for the end of a turn to be handled, so the next event does. */
  let ending = Promise.resolve()

  /**
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function rootOf(id) {
    const known = roots.get(id)
    if (known) return known
    const parent = (await client.session.get({ path: { id } })).data?.parentID
    const root = parent ? await rootOf(parent) : id
    roots.set(id, root)
    return root
  }

  /**
   * @param {string} name
   * @param {string} id
   * @param {object} [fields]
   */
  async function send(name, id, fields) {
    await ending
    const session = await rootOf(id).catch(() => '')
    return session && runHook({ name, session, subagent: session !== id, directory, ...fields })
  }

  return {
    /**
     * @param {InSession} input
     * @param {{ message: { id: string }, parts: { id: string, [field: string]: unknown }[] }} output
     */
    async 'chat.message'({ sessionID }, { message, parts }) {
      const text = await send('prompt', sessionID, { parts: parts.filter(part => part.type === 'text') })
      // Parts are ordered by their ids.
      if (text) parts.push({ id: `${parts.at(-1)?.id}z`, sessionID, messageID: message.id, type: 'text', text, synthetic: true })
    },

    /**
     * @param {InSession & { tool: string, args: object }} input
     * @param {{ output: string, metadata: object }} result
     */
    async 'tool.execute.after'({ sessionID, tool, args }, result) {
      answers.delete(sessionID)
      if (!['read', 'write', 'edit', 'apply_patch', 'bash'].includes(tool)) return
      const text = await send('tool', sessionID, { tool, state: { input: args, output: result.output, metadata: result.metadata } })
      if (text) result.output += `\n\n${text}`
    },

    /** @param {InSession} input */
    async 'experimental.session.compacting'({ sessionID }) {
      compacting.add(sessionID)
    },

    /**
     * @param {InSession} input
     * @param {{ text: string }} output
     */
    async 'experimental.text.complete'({ sessionID }, output) {
      if (!compacting.delete(sessionID)) return void answers.set(sessionID, output.text)
      // OpenCode goes on from the summary with no prompt, so the block goes at the summary's end.
      const text = await send('compacted', sessionID)
      if (text) output.text += `\n\n${text}`
    },

    /** @param {{ event: { type: string, properties: InSession } }} input */
    async event({ event }) {
      if (event.type !== 'session.idle') return
      const { sessionID } = event.properties
      ending = send('answer', sessionID, { text: answers.get(sessionID) })
      answers.delete(sessionID)
      compacting.delete(sessionID)
    },

    async dispose() {
      await ending
    },
  }
}
