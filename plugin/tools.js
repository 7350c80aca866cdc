import { readFileSync } from 'node:fs'
import { topSession } from './host.js'

/** @import { Bowhead } from './index.js' */
/** @import { Agent, Context, Tool, ToolDescription } from './types.js' */

const guideOrder = 130

/**
 * Gives every agent the guide and the memory tools. They come from a file that the core generates,
 * so that the first request has them and none changes, whatever state the core is in.
 * @param {Context} ctx
 * @param {Bowhead} bowhead
 */
export function offerTools(ctx, bowhead) {
  const { problems } = bowhead
  /** @type {{ guide: string, tools: ToolDescription[] }} */
  const { guide, tools } = JSON.parse(readFileSync(new URL('tools.json', import.meta.url), 'utf8'))
  ctx.inject(['systemPrompt'], ({ systemPrompt }) => {
    void problems.contain(() => systemPrompt.section({ name: 'bowhead', order: guideOrder, text: guide }))
  })

  /** @type {Map<Agent, (() => void)[]>} */
  const removers = new Map()

  /**
   * Tools are registered on the agent, where they hide a namesake. A second global tool of one
   * name would stop the host from booting.
   * @param {Agent} agent
   */
  function equip(agent) {
    const registry = agent.ctx.get('tools')
    if (!registry) return
    const clash = tools.find(({ name }) => registry.get(name, agent))
    if (clash) problems.report(`another plugin also offers ${clash.name}. Two memory plugins interfere: import its store with "bowhead import", then remove it`)
    /** @type {(() => void)[]} */
    const registered = []
    removers.set(agent, registered)
    for (const tool of tools) {
      void problems.contain(() => registered.push(registry.register(defineTool(ctx, bowhead, agent, tool))))
    }
  }

  ctx.on('agent/created', ({ agent }) => void problems.contain(() => equip(agent)))
  ctx.on('agent/disposed', ({ agent }) => void removers.delete(agent))
  // A change of configuration applies the plugin again, while agents live on.
  ctx.effect(() => () => [...removers.values()].flat().forEach(remove => remove()))
  for (const agent of ctx.get('agents')?.list() ?? []) equip(agent)
}

/**
 * @param {Context} ctx
 * @param {Bowhead} bowhead
 * @param {Agent} agent
 * @param {ToolDescription} description
 * @returns {Tool}
 */
function defineTool(ctx, { core, capture }, agent, description) {
  /** @type {WeakMap<object, string>} The host renders a copy of the value, but with the same arguments. */
  const texts = new WeakMap()
  return {
    ...description,
    output: {
      schema: { type: 'object' },
      render: (args, value) => [{ type: 'text', text: texts.get(args) ?? JSON.stringify(value) }],
    },
    async execute(args) {
      const session = capture.describe(agent.session)
      // The core weighs an agent's write against what the user said, so it must have that first.
      await capture.flush(topSession(ctx, agent.session))
      const { value, text } = await core.call('tool', { session, name: description.name, arguments: args })
      if (args instanceof Object) texts.set(args, text)
      return value
    },
  }
}
