// Runs the real agents in a throwaway home, with telemetry off and a scripted model on loopback.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Host, repository } from '../host/kit/host.js'
import { startModel } from './model.js'

const modules = join(repository, '.tools/agents/node_modules')
const binaryOf = (holder, name) => createRequire(join(realpathSync(join(modules, holder)), 'package.json')).resolve(name)
const platform = `${process.platform}-${process.arch}`

/**
 * For each agent: its program, the arguments that run a prompt or go on with the last session, and the model's replies
 * that use its tools. A subagent ends with a text, or with `report` where there is one.
 */
export const agents = {
  claude: {
    bin: binaryOf('@anthropic-ai/claude-agent-sdk', `@anthropic-ai/claude-agent-sdk-${platform}/claude`),
    args: (prompt, resume) => ['--print', prompt, ...resume ? ['--continue'] : [], '--permission-mode', 'default', '--allowedTools', 'mcp__bowhead,Read,Write,Edit,Bash'],
    configure(host, url) {
      Object.assign(host.env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'scripted', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' })
    },
    read: path => ({ name: 'Read', args: { file_path: path } }),
    write: (path, content) => ({ name: 'Write', args: { file_path: path, content } }),
    edit: (path, from, to) => ({ name: 'Edit', args: { file_path: path, old_string: from, new_string: to } }),
    run: command => ({ name: 'Bash', args: { command } }),
    tool: (name, args) => ({ name: `mcp__bowhead__${name}`, args }),
    delegate: prompt => ({ name: 'Agent', args: { description: 'A task', prompt, run_in_background: false } }),
  },

  codex: {
    bin: join(modules, '.bin/codex'),
    args: (prompt, resume) => ['exec', ...resume ? ['resume', '--last'] : [], prompt],
    configure(host, url) {
      host.write('.codex/config.toml', `
model_provider = "scripted"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
model_auto_compact_token_limit = 100000
analytics.enabled = false
features.plugins = false
features.apps = false
model = "gpt-5.5"

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`)
    },
    read: path => agents.codex.run(`cat '${path}'`),
    write: (path, content) => patch(`*** Add File: ${path}\n${marked('+', content)}`),
    edit: (path, from, to) => patch(`*** Update File: ${path}\n@@\n${marked('-', from)}${marked('+', to)}`),
    run: cmd => ({ name: 'exec_command', args: { cmd, login: false } }),
    tool: (name, args) => ({ namespace: 'mcp__bowhead', name, args }),
  },

  gemini: {
    bin: join(modules, '.bin/gemini'),
    args: (prompt, resume) => ['--model', 'gemini-2.5-flash', '--yolo', ...resume ? ['--resume', 'latest'] : [], '--prompt', prompt],
    configure(host, url) {
      Object.assign(host.env, { GEMINI_API_KEY: 'scripted', GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: 'true' })
      host.write('.gemini/trustedFolders.json', JSON.stringify({ [host.root]: 'TRUST_FOLDER' }))
      host.write('.gemini/settings.json', JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
        tools: { useRipgrep: false },
      }))
    },
    read: path => ({ name: 'read_file', args: { file_path: path } }),
    write: (path, content) => ({ name: 'write_file', args: { file_path: path, content } }),
    edit: (path, from, to) => ({ name: 'replace', args: { file_path: path, instruction: 'Replace it.', old_string: from, new_string: to } }),
    run: command => ({ name: 'run_shell_command', args: { command } }),
    tool: (name, args) => ({ name: `mcp_bowhead_${name}`, args }),
    delegate: prompt => ({ name: 'invoke_agent', args: { agent_name: 'generalist', prompt } }),
    report: result => ({ name: 'complete_task', args: { result: { response: result } } }),
  },

  opencode: {
    bin: binaryOf('opencode-ai', `opencode-${platform}/bin/opencode`),
    args: (prompt, resume) => ['run', ...resume ? ['--continue'] : [], '--title', 'A test', '--', ...prompt.split(' ')],
    configure(host, url) {
      for (const feature of ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'SHARE']) host.env[`OPENCODE_DISABLE_${feature}`] = '1'
      host.write('.config/opencode/opencode.json', JSON.stringify({
        model: 'scripted/scripted',
        snapshot: false,
        formatter: false,
        permission: 'allow',
        provider: {
          scripted: {
            npm: '@ai-sdk/anthropic',
            options: { baseURL: `${url}/v1`, apiKey: 'scripted' },
            models: { scripted: { limit: { context: 200_000, output: 8000 } } },
          },
        },
      }))
    },
    read: filePath => ({ name: 'read', args: { filePath } }),
    write: (filePath, content) => ({ name: 'write', args: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: 'edit', args: { filePath, oldString, newString } }),
    run: command => ({ name: 'bash', args: { command, description: 'A command' } }),
    tool: (name, args) => ({ name: `bowhead_${name}`, args }),
    delegate: prompt => ({ name: 'task', args: { description: 'A task', prompt, subagent_type: 'general' } }),
  },
}

const marked = (mark, text) => text.trimEnd().split('\n').map(line => `${mark}${line}\n`).join('')
const patch = body => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}*** End Patch\n` })

/** A user's machine, with some of the agents on it. */
export class Machine {
  projects = []

  static async create(...names) {
    const machine = Object.assign(new Machine(), { host: await Host.create(), model: await startModel() })
    const { host, model } = machine
    // Whatever else an agent asks of the network ends at the model, which refuses it.
    Object.assign(host.env, { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: '127.0.0.1' })
    for (const name of names) agents[name].configure(host, model.url)
    return machine
  }

  async close() {
    this.model.close()
    await this.host.close()
  }

  async connect(name) {
    await this.host.bowhead(this.host.root, 'setup', name)
    if (name === 'codex') await this.approveCodexHooks()
  }

  /** Does what the user does with /hooks. */
  async approveCodexHooks() {
    const { root, env } = this.host
    const server = spawn(agents.codex.bin, ['app-server'], { cwd: root, env, stdio: ['pipe', 'pipe', 'ignore'] })
    const closed = once(server, 'close')
    const send = message => server.stdin.write(`${JSON.stringify(message)}\n`)
    send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } })
    for await (const line of createInterface(server.stdout)) {
      const { id, result } = JSON.parse(line)
      if (id === 1) send({ id: 2, method: 'hooks/list', params: { cwds: [root] } })
      if (id !== 2) continue
      for (const { key, currentHash } of result.data[0].hooks) {
        appendFileSync(join(root, '.codex/config.toml'), `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`)
      }
      server.stdin.end()
    }
    await closed
  }

  /** Runs a prompt in a new session, with these replies from the model. Returns the conversations that the model was sent. */
  ask(name, cwd, prompt, ...replies) {
    return this.#run(name, cwd, agents[name].args(prompt, false), replies)
  }

  /** Like ask, in the folder's last session. */
  goOn(name, cwd, prompt, ...replies) {
    return this.#run(name, cwd, agents[name].args(prompt, true), replies)
  }

  /** Has the agent compact the folder's last session, and returns the conversation that its model gets with the next prompt. */
  async compact(name, cwd) {
    if (name === 'claude') {
      await this.goOn(name, cwd, 'Go on with the next file.')
      await this.goOn(name, cwd, '/compact')
    } else {
      // The others compact when the model says that its context is full.
      await this.goOn(name, cwd, 'Go on with the next file.', { ...agents[name].run('true'), tokens: 900_000 })
    }
    return (await this.goOn(name, cwd, 'Carry on.')).at(-1)
  }

  async #run(name, cwd, args, replies) {
    Object.assign(this.model, { requests: [], replies })
    await this.host.run(agents[name].bin, args, cwd)
    return this.model.requests
  }

  /** The project's turns in a store, oldest first, with all of their traces but the salted hashes. */
  async turns(cwd, ...flags) {
    const lines = (await this.host.bowhead(cwd, 'export', '--here', ...flags)).split('\n').filter(Boolean)
    return lines.map(line => JSON.parse(line)).filter(({ level }) => level === 'turn').map(({ session, speaker, content, trace }) => ({
      session, speaker, content, agent: trace?.agent, branch: trace?.branch, steps: trace?.steps, anchors: trace?.anchors?.length,
    }))
  }

  /** A new repository, on a branch with one commit. */
  async project(branch = 'main') {
    const project = this.host.project()
    await this.host.run('git', ['checkout', '-b', branch], project)
    await this.host.run('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'Begin'], project)
    this.projects.push(project)
    return project
  }

  async json(cwd, command, ...args) {
    return JSON.parse(await this.host.bowhead(cwd, command, '--json', ...args))
  }
}
