import { Outbox } from './capture.js'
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
    let outbox
    try {
      const { session, ...log } = await query.readSession(header.id)
      outbox = new Outbox(core, { ...log, header: session })
    } catch (error) {
      report.unreadable.push(`${header.id}: ${messageOf(error)}`)
      continue
    }
    report.turns += await outbox.send()
    report.sessions++
  }
  return report
}
