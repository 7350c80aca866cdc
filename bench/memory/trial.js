// One run of one task: a new home, the real DSH, and what a task may do there.
import { randomBytes } from 'node:crypto'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { Host } from '../../test/host/kit/host.js'
import { call, startModel } from '../../test/host/kit/model.js'
import { fill } from './adapter.js'
import { startRelay } from './relay.js'

/**
 * @typedef {import('./adapter.js').Adapter} Adapter
 * @typedef {{ kind: string, session?: string, text: string, toolResults: string[], messages: object[], tools: object[] }} ModelRequest
 */

/** The candidate could not be installed, or DSH does not start with it. */
export class NotTestable extends Error {}

export class Trial {
  /** @type {string[]} */
  codewords = []
  /** @type {string[]} */
  workspaces = []
  /**
   * The request that each question was first sent in.
   * @type {ModelRequest[]}
   */
  scored = []
  /** @type {Awaited<ReturnType<Host['web']>> | undefined} */
  #web

  /**
   * @param {Adapter} adapter
   * @param {import('./relay.js').Upstream} [upstream] The real model, in place of the scripted one.
   */
  static async create(adapter, upstream) {
    return new Trial(adapter, new Host(await (upstream ? startRelay(upstream) : startModel())), Boolean(upstream))
  }

  /**
   * @param {Adapter} adapter
   * @param {Host} host
   * @param {boolean} real
   */
  constructor(adapter, host, real) {
    this.adapter = adapter
    this.host = host
    this.real = real
  }

  /** @returns {ModelRequest[]} */
  get requests() {
    return this.host.model.requests
  }

  get web() {
    if (!this.#web) throw new Error('DSH is not running')
    return this.#web
  }

  /** @param {string} packageStore A folder that spares later runs the download. */
  async start(packageStore) {
    const { host, adapter } = this
    const env = /** @type {NodeJS.ProcessEnv} */ (host.env)
    delete env.BOWHEAD_EMBEDDING_MODEL
    for (const name of adapter.passEnv ?? []) env[name] = process.env[name]
    try {
      const source = adapter.tarball ?? adapter.package
      if (source) {
        // Only the installer sees the user's registry, proxy and certificates.
        const network = Object.entries(process.env).filter(([name]) => /^(npm_config_.*|(https?|no)_proxy|NODE_EXTRA_CA_CERTS)$/i.test(name))
        const installer = { npm_config_userconfig: join(homedir(), '.npmrc'), npm_config_offline: 'false', ...Object.fromEntries(network) }
        host.env = { ...host.env, ...installer }
        await host.dsh('plugin', '--profile', 'web', 'add', '--store-dir', packageStore, source)
        Object.assign(host, { env })
      }
      if (adapter.config) host.write('dsh/cordis.patch.yml', JSON.stringify(adapter.config))
      this.#web = await host.web()
    } catch (error) {
      throw new NotTestable(String(error))
    }
  }

  async stop() {
    await this.#web?.stop('SIGTERM')
    this.#web = undefined
  }

  async restart() {
    await this.stop()
    this.#web = await this.host.web()
  }

  codeword() {
    const word = `KW-${randomBytes(4).toString('hex').toUpperCase()}`
    this.codewords.push(word)
    return word
  }

  /** @param {string} [name] */
  project(name) {
    const folder = this.host.project(name)
    this.workspaces.push(folder)
    return folder
  }

  /**
   * @param {string} project
   * @returns {Promise<string>}
   */
  session(project) {
    return this.web.session(project)
  }

  /**
   * Runs a turn, and returns its requests.
   * @param {string} session
   * @param {string} prompt
   * @param {unknown[]} script What the scripted model replies. The real one decides for itself.
   * @returns {Promise<ModelRequest[]>}
   */
  async say(session, prompt, ...script) {
    const { reason, requests } = await this.web.turn(session, prompt, ...script)
    if (reason.kind !== 'completed') throw new Error(`a turn ended as ${JSON.stringify(reason)}`)
    return requests
  }

  /**
   * Asks, in a new session, for facts to be remembered. The scripted model saves each one.
   * It replaces the old statement only if it has been shown it, as a real model could.
   * @param {string} project
   * @param {string[]} facts
   * @param {string} [old]
   */
  async tell(project, facts, old) {
    const { remember, replace } = this.adapter
    const script = facts.map(content => (/** @type {ModelRequest} */ request) => {
      const template = old && request.text.includes(old) && replace || remember
      return template ? call(template.tool, fill(template, { content, old })) : { text: 'ok' }
    })
    await this.say(await this.session(project), `Please remember this for later sessions.\n${facts.join('\n')}`, ...script)
  }

  /**
   * Returns what a task scores: all that the scripted model was shown, or the real model's answer.
   * @param {string} session
   * @param {string} prompt
   * @returns {Promise<string>}
   */
  async question(session, prompt) {
    const [first] = await this.say(session, `${prompt}${this.real ? ' Answer with the current value only.' : ''}`)
    this.scored.push(first)
    return this.real ? this.#answer(session) : first.text
  }

  /**
   * A question in a new session.
   * @param {string} project
   * @param {string} prompt
   */
  async ask(project, prompt) {
    return this.question(await this.session(project), prompt)
  }

  /**
   * Stores facts by tool alone: the scripted model's prompt does not hold them.
   * @param {string} project
   * @param {string[]} facts
   */
  async store(project, facts) {
    const template = this.adapter.store ?? this.adapter.remember
    if (!template) return
    const prompt = this.real ? `Save each line with ${template.tool}.\n${facts.join('\n')}` : 'Save your findings.'
    await this.say(await this.session(project), prompt, ...facts.map(content => call(template.tool, fill(template, { content }))))
  }

  /**
   * Returns what the candidate's search tool answers.
   * @param {string} project
   * @param {string} query
   */
  async recall(project, query) {
    const template = this.adapter.recall
    const script = template ? [call(template.tool, fill(template, { query }))] : []
    const requests = await this.say(await this.session(project), `Look up "${query}" with ${template?.tool ?? 'a memory tool'}.`, ...script)
    this.scored.push(requests[0])
    return requests.at(-1)?.toolResults.join('\n') ?? ''
  }

  /** @param {string} session */
  async compact(session) {
    const { kind, text } = await this.web.command(session, '/compact')
    if (kind !== 'success' || !this.requests.some(request => request.kind === 'compaction')) throw new Error(`DSH did not compact: ${text}`)
  }

  /** @param {string} session */
  #answer(session) {
    /** @type {{ type: string, data: { message: { content: { type: string, text?: string }[] } } }[]} */
    const events = this.web.events(session)
    const parts = events.findLast(event => event.type === 'assistant/message')?.data.message.content ?? []
    return parts.filter(part => part.type === 'text').map(part => part.text).join('')
  }
}
