// @ts-nocheck
// Runs the real DSH and the real bowhead in a throwaway home. DSH_BIN, OLD_DSH_BIN and BOWHEAD_BIN
// name them, and default to what scripts/test puts in .tools/.
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { randomInt, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { storedEvents } from './log.js'
import { startModel } from './model.js'

export const repository = resolve(import.meta.dirname, '../../..')
export const bowheadBin = resolve(process.env.BOWHEAD_BIN ?? join(repository, '.tools/bin/bowhead'))
export const dshBin = resolve(process.env.DSH_BIN ?? join(repository, '.tools/dsh-0.2.1/unpacked/dsh.mjs'))
/** DSH 0.1.0. */
export const oldDshBin = resolve(process.env.OLD_DSH_BIN ?? join(repository, '.tools/dsh/node_modules/.bin/dsh'))

/** A word that the model can only know from memory. */
export const codeword = () => `KW-${randomInt(100_000, 999_999)}`

/** Polls until the check gives a truthy value, and returns it. */
export async function until(what, check) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(25)) {
    const value = await check()
    if (value) return value
  }
  throw new Error(`gave up waiting for ${what}`)
}

export function isRunning(pid) {
  try {
    // A process that has exited stays listed as a zombie until its new parent collects it.
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).trim().startsWith('Z')
  } catch (error) {
    if (error.status === 1) return false
    throw error
  }
}

export class Host {
  #children = new Set()
  #port = '0'

  /** Makes a home, with the plugin installed in the given profiles. */
  static create(...profiles) {
    return Host.createWith(dshBin, ...profiles)
  }

  /** Like create, with this DSH. A later change of env.DSH_BIN is an upgrade. */
  static async createWith(dsh, ...profiles) {
    const host = new Host(await startModel())
    host.env.DSH_BIN = dsh
    for (const profile of profiles) await host.bowhead(host.root, 'setup', 'dsh', '--profile', profile)
    // A busy test machine must not look like a hung core. The tests of faults set their own wait.
    if (profiles.length > 0) host.configure({ waitMs: 20_000 })
    return host
  }

  constructor(model) {
    this.model = model
    this.root = realpathSync(mkdtempSync(join(tmpdir(), 'bowhead host-')))
    // Nothing else is inherited, so that no real key or endpoint can leak in.
    this.env = {
      PATH: join(repository, '.tools/bubblewrap/bin') + delimiter + process.env.PATH,
      HOME: this.root,
      DSH_BIN: dshBin,
      DSH_HOME: join(this.root, 'dsh'),
      DSH_TELEMETRY_DISABLED: '1',
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_SEARCH_BASE_URL: model.url,
      BOWHEAD_HOME: join(this.root, 'bowhead'),
      BOWHEAD_EMBEDDING_MODEL: 'none',
      NODE_COMPILE_CACHE: join(repository, '.tools/node-cache'),
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    }
  }

  async close() {
    await Promise.all([...this.#children].map(child => child.kill() && once(child, 'close')))
    this.model.close()
    rmSync(this.root, { recursive: true, force: true, maxRetries: 5 })
  }

  /** Writes a file below the home, and returns its path. */
  write(name, content) {
    const path = join(this.root, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }

  /** Sets the plugin's config for every profile, as a user does. */
  configure(config, ...moreRows) {
    // A running DSH watches the file, and must not find it half written.
    const draft = this.write('dsh/draft.yml', JSON.stringify([{ id: 'bowhead', config }, ...moreRows]))
    renameSync(draft, join(this.env.DSH_HOME, 'cordis.patch.yml'))
  }

  /** A new repository, and so a project of its own. */
  project(name = 'project') {
    const folder = join(this.root, randomUUID().slice(0, 8), name)
    execFileSync('git', ['init', '--quiet', folder])
    return folder
  }

  start(command, args, cwd = this.root) {
    const child = spawn(command, args, { cwd, env: this.env, timeout: 480_000, killSignal: 'SIGKILL', stdio: ['ignore', 'pipe', 'pipe'] })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', text => { output[name] += text })
    this.#children.add(child)
    const done = once(child, 'close').then(([code]) => ({ ...output, code })).finally(() => this.#children.delete(child))
    return { child, output, done }
  }

  async run(command, args, cwd) {
    const result = await this.start(command, args, cwd).done
    assert.equal(result.code, 0, `${command} ${args.join(' ')}\n${result.stdout}${result.stderr}`)
    return result
  }

  dsh(...args) {
    return this.run(this.env.DSH_BIN, args)
  }

  async bowhead(cwd, ...args) {
    return (await this.run(bowheadBin, args, cwd)).stdout
  }

  /** Everything in the store that holds this text, in any project and state. */
  async stored(text) {
    const levels = 'soul,user,rules,project,fact,lesson,topic,turn'
    const listing = await this.bowhead(this.root, 'list', '--json', '--all-projects', '--status', 'all', '--level', levels, '--limit', '0')
    return JSON.parse(listing).entries.filter(entry => entry.content.includes(text)).reverse()
  }

  /** The traces of a session's prompts, in order. */
  async traces(session) {
    const lines = (await this.bowhead(this.root, 'export')).trim().split('\n').map(line => JSON.parse(line || '{}'))
    return lines.filter(line => line.session === session).flatMap(line => line.trace ?? [])
  }

  /** The files that a session changed and the commands that it ran, in order. */
  async steps(session) {
    return (await this.traces(session)).flatMap(trace => trace.steps ?? [])
  }

  /** Runs one task to the end. `requests` are those of its chat. */
  async headless(cwd, task, ...replies) {
    const before = this.model.requests.length
    this.model.plan(undefined, replies)
    const result = await this.run(this.env.DSH_BIN, ['--profile', 'headless', task], cwd)
    return { ...result, requests: this.model.requests.slice(before).filter(request => request.kind === 'chat') }
  }

  /** Starts the web profile. A restart keeps the port, which DSH writes into the system prompt. */
  async web() {
    const { child, output, done } = this.start(this.env.DSH_BIN, ['web', '--no-open', '--port', this.#port])
    const address = await until('dsh web', () => {
      assert.equal(child.exitCode, null, output.stderr)
      return /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(output.stdout)?.[1]
    })
    const { port, searchParams } = new URL(address)
    this.#port = port
    const cookie = searchParams.has('token') ? (await fetch(address, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0] : ''
    return new Web(this, address, cookie, output, signal => child.kill(signal) && done)
  }
}

/** Drives "dsh web" through the API that its own page uses. */
class Web {
  /** `address` signs a browser in. DSH 0.1 has no sign-in, and so no cookie. */
  constructor(host, address, cookie, output, stop) {
    this.model = host.model
    this.dshHome = host.env.DSH_HOME
    this.url = new URL(address).origin
    this.old = !cookie
    Object.assign(this, { address, cookie, output })
    this.stop = stop
  }

  async #post(method, payload) {
    const response = await fetch(`${this.url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'cookie': this.cookie },
      body: JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method, payload }),
    })
    const { result } = await response.json()
    assert.ok(result.ok, `${method}: ${JSON.stringify(result.error)}`)
    return result.value
  }

  /** Calls a method such as "session/create". */
  rpc(method, request) {
    return this.old ? this.#post(method.replace('/', '.'), request) : this.#post(method, { args: { request } })
  }

  async session(cwd, options) {
    const { sessionId } = await this.rpc('session/create', { cwd, ...options })
    return sessionId
  }

  /** A session in the preset whose model calls its tools from programs. It can read, and not write. */
  async programming(cwd) {
    const session = await this.session(cwd, { agentPreset: this.old ? 'code' : 'ptc' })
    // A sandbox that allows writes hides /tmp, and with it the runner of a checkout there.
    await this.command(session, '/permission read-only')
    return session
  }

  events(sessionId) {
    return storedEvents(this.dshHome, sessionId)
  }

  /** Runs a slash command, and returns its { kind, text }. */
  async command(agentId, line) {
    const { result } = await this.#post('commands/execute', { args: { agentId, line, [this.old ? 'images' : 'submittedAttachments']: [] } })
    return result
  }

  /** Runs a turn in which the model gives these replies. Returns how it ended, and its requests. */
  async turn(sessionId, text, ...replies) {
    const [before, since] = [this.model.chats(sessionId).length, Date.now()]
    await this.begin(sessionId, text, ...replies)
    const end = await until('the turn to end', () => {
      const events = this.events(sessionId)
      const start = events.find(({ type, time }) => type === 'turn/start' && time >= since)
      return events.find(({ type, seq }) => type === 'turn/end' && seq > start?.seq)
    })
    return { reason: end.data.reason, requests: this.model.chats(sessionId).slice(before) }
  }

  /** Like turn, without waiting for its end. */
  async begin(sessionId, text, ...replies) {
    this.model.plan(sessionId, replies)
    await this.rpc('session/prompt', { ...!this.old && { requestId: randomUUID() }, sessionId, mode: 'queue', content: [{ type: 'text', text }] })
  }

  /** Runs a turn that must complete, and returns its last request. */
  async prompt(sessionId, text, ...replies) {
    const { reason, requests } = await this.turn(sessionId, text, ...replies)
    assert.deepEqual(reason, { kind: 'completed' })
    return requests.at(-1)
  }

  /** Like prompt, in a new session. */
  async ask(cwd, text, ...replies) {
    return this.prompt(await this.session(cwd), text, ...replies)
  }

  /** Resolves once the core has all of the session's turns, with the text of /memory status. */
  async status(sessionId) {
    return (await this.command(sessionId, '/memory status')).text
  }

  async corePid(sessionId) {
    return Number(/process (\d+)/.exec(await this.status(sessionId))?.[1])
  }
}
