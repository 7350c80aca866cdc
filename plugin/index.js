// Bowhead's plugin for DeepSeek Harness. It holds no policy: it starts the core ("bowhead rpc"),
// forwards what happens in each session, and passes on what the core answers.
import { Capture } from './capture.js'
import { addCommands } from './commands.js'
import { Core } from './core.js'
import { within } from './deadline.js'
import { injectBlocks } from './inject.js'
import { Jobs } from './jobs.js'
import { Problems } from './problems.js'
import { addRoutes } from './routes.js'
import { offerTools } from './tools.js'

/** @import { Config, Context } from './types.js' */

/**
 * The parts that the plugin's modules share.
 * @typedef {{ core: Core, capture: Capture, jobs: Jobs, problems: Problems }} Bowhead
 */

export const name = 'bowhead'

/** Empty, because the host does not boot if a service listed here is missing. */
export const inject = /** @type {string[]} */ ([])

/** The host cuts disposal off after 5 seconds, and the core has yet to be stopped after this. */
const lastWritesMs = 3000

/**
 * @param {Context} ctx
 * @param {Config} [config]
 */
export function apply(ctx, config) {
  const problems = new Problems()
  void problems.contain(() => {
    const core = new Core(config ?? {}, problems)
    const capture = new Capture(ctx, core, problems)
    const jobs = new Jobs(ctx, core, problems)
    ctx.effect(() => () => problems.contain(async () => {
      await within(lastWritesMs, Promise.all([capture.close(), jobs.close()]))
      await core.close()
    }))
    // The core opens its store while the host is still booting.
    core.start()

    ctx.on('session/event', (session, event) => {
      void problems.contain(() => capture.observe(session, event))
      void problems.contain(() => jobs.observe(session, event))
    })
    const bowhead = { core, capture, jobs, problems }
    for (const part of [injectBlocks, offerTools, addCommands, addRoutes]) void problems.contain(() => part(ctx, bowhead))
  })
}
