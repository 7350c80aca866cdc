// The real Claude Code and Codex, connected by "bowhead setup", share one memory.
import assert from 'node:assert/strict'
import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { codeword, Host, repository } from '../host/kit/host.js'
import { startModel } from './model.js'

const modules = join(repository, '.tools/agents/node_modules')
const sdk = createRequire(join(realpathSync(join(modules, '@anthropic-ai/claude-agent-sdk')), 'package.json'))
const claudeBin = sdk.resolve(`@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`)

let host, model

before(async () => {
  model = await startModel()
  host = await Host.create()
  Object.assign(host.env, {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  })
  host.write('.codex/config.toml', `
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
features.apps = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
wire_api = "responses"
`)
  await host.bowhead(host.root, 'setup', 'claude')
  await host.bowhead(host.root, 'setup', 'codex')
})

after(async () => {
  model.close()
  await host.close()
})

/** Runs an agent, and returns what its model was last sent. */
async function shown(command, args, cwd) {
  model.requests.length = 0
  await host.run(command, args, cwd)
  return model.requests.at(-1)
}

const claude = (cwd, prompt, ...flags) => shown(claudeBin, ['--print', prompt, '--permission-mode', 'default', '--allowedTools', 'mcp__bowhead', ...flags], cwd)
const codex = (cwd, prompt) => shown(join(modules, '.bin/codex'), ['exec', prompt], cwd)

test('a note saved through Codex comes with the prompt in Claude Code, in that project only', async () => {
  const [project, word] = [host.project(), codeword()]
  model.call = { name: 'memory_remember', args: { content: `The canary host is ${word}.` } }
  assert.match(await codex(project, 'Save it.'), /Remembered as|"merged\\":false/)
  assert.ok((await claude(project, 'Which is the canary host?')).includes(word))
  assert.ok(!(await claude(host.project(), 'Which is the canary host?')).includes(word))
})

test('a note saved through Claude Code is recalled in Codex', async () => {
  const [project, word] = [host.project(), codeword()]
  model.call = { name: 'memory_remember', args: { content: `The release train is ${word}.` } }
  await claude(project, 'Save it.')
  model.call = { name: 'memory_recall', args: { query: 'release train' } }
  assert.ok((await codex(project, 'Look it up.')).includes(word))
})

test('Claude Code gets a constraint back after compaction', async () => {
  const [project, word] = [host.project(), codeword()]
  await claude(project, `Tidy the imports. Never touch the folder ${word}.`)
  await claude(project, 'Go on with the next file.', '--continue')
  await claude(project, '/compact', '--continue')
  assert.match(await claude(project, 'carry on', '--continue'), new RegExp(`constraints from before compaction.*Never touch the folder ${word}`))
  assert.ok((await host.stored('A scripted answer.')).length > 0)
})

test('both agents still start after Bowhead is taken out', async () => {
  const project = host.project()
  await host.bowhead(project, 'remember', 'The canary host is Pipit.')
  await host.bowhead(project, 'setup', 'claude', '--remove')
  await host.bowhead(project, 'setup', 'codex', '--remove')
  assert.doesNotMatch(await claude(project, 'Which is the canary host?'), /Pipit/)
  assert.doesNotMatch((await host.run(join(modules, '.bin/codex'), ['mcp', 'list'], project)).stdout, /bowhead/)
})
