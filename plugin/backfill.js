import { Outbox } from './outbox.js'
import { messageOf } from './problems.js'

/** @import { Core } from './core.js' */
/** @import { Context } from './types.js' */

/**
 * Captures the sessions that DSH has stored, each into its own project. It reads them through the
 * host, which alone knows all the formats of its logs.
 * @param {Context} ctx
 * @param {Core} core
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ sessions: number, turns: number, unreadable: string[] }>}
 */
export async function backfill(ctx, core, signal) {
  const query = ctx.get('sessionQuery')
  if (!query) throw new Error('this DSH profile cannot list its sessions; use the web or the headless profile')
  const report = { sessions: 0, turns: 0, unreadable: /** @type {string[]} */ ([]) }
  for (const { header } of await query.listSessions()) {
    signal?.throwIfAborted()
    if (header.origin === 'subagent') continue
    try {
      const { session, ...log } = await query.readSession(header.id)
      report.turns += await new Outbox(core, { ...log, header: session }).send()
      report.sessions++
    } catch (error) {
      // A fault of one session or its folder must not cost the others. One of the core ends the run here.
      await core.call('status')
      report.unreadable.push(`${header.id}: ${messageOf(error)}`)
    }
  }
  return report
}
