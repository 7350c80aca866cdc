// "bowhead backfill" boots DSH with this plugin in place of the headless app.
import { writeFileSync } from 'node:fs'
import { backfill } from './backfill.js'
import { Core } from './core.js'
import { Problems, messageOf } from './problems.js'

/** @import { Context } from './types.js' */

export const name = 'bowhead-backfill'

/** No turn is waiting, so the core may take its time. */
const waitMs = 30_000

/**
 * @param {Context} ctx
 * @param {{ bin: string, report: string }} config `report` is the file to write the outcome to.
 */
export function apply(ctx, { bin, report }) {
  const core = new Core({ bin, waitMs }, new Problems())
  ctx.effect(() => () => core.close())

  async function run() {
    await ctx.get('loader')?.await()
    writeFileSync(report, JSON.stringify(await backfill(ctx, core)))
    return 0
  }

  const exit = ctx.get('appExit') ?? process.exit
  run().then(exit, error => {
    console.error(messageOf(error))
    exit(1)
  })
}
