// The real Claude Code and Codex run background jobs, with no tools and without Bowhead's hooks.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { mkdirSync, realpathSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import { json } from 'node:stream/consumers'
import { test } from 'node:test'
import { bowheadBin, codeword, Host, repository } from '../host/kit/host.js'

const modules = join(repository, '.tools/agents/node_modules')
const sdk = createRequire(join(realpathSync(join(modules, '@anthropic-ai/claude-agent-sdk')), 'package.json'))
const text = '{"actions":[{"action":"merge","notes":["n1","n2"]}]}'
const usage = { input_tokens: 300, output_tokens: 21 }
const replies = {
  '/v1/messages': [
    { type: 'message_start', message: { id: 'msg_1', type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
  '/v1/responses': [
    { type: 'response.output_item.done', item: { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] } },
    { type: 'response.completed', response: { id: 'response_1', usage: { ...usage, total_tokens: 321 } } },
  ],
}

async function startModel(t) {
  const model = { requests: [] }
  const server = createServer(async (request, response) => {
    const events = replies[request.url.split('?')[0]]
    if (request.method !== 'POST' || !events) return void response.writeHead(404).end()
    model.requests.push(await json(request))
    if (model.refuses) return void response.writeHead(400, { 'content-type': 'application/json' }).end('{"error":{"message":"no credit left"}}')
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(events.map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` })
}

async function connectedHost(t, model, agent) {
  const host = await Host.create()
  t.after(() => host.close())
  const bin = join(host.root, 'bin')
  mkdirSync(bin)
  symlinkSync(sdk.resolve(`@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`), join(bin, 'claude'))
  Object.assign(host.env, {
    PATH: [bin, join(modules, '.bin'), host.env.PATH].join(delimiter),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  })
  // Codex keeps its default model, whose entry in the catalogue brings tools.
  host.write('.codex/config.toml', `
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
  await host.bowhead(host.root, 'setup', agent)
  await host.bowhead(host.root, 'settings', 'set', 'backgroundAgent', agent)
  return host
}

for (const agent of ['claude', 'codex']) {
  test(`${agent} runs a dream with no tools, no files and no hooks, and its refusal is reported`, async t => {
    const model = await startModel(t)
    const host = await connectedHost(t, model, agent)
    const [project, secret] = [host.project(), codeword()]
    const note = `The bundle is built nightly from @"${host.write('private.txt', secret)}" and @~/private.txt`
    await host.bowhead(project, 'remember', note)
    await host.bowhead(project, 'remember', `${note} by Bazel`)
    const { reports } = JSON.parse(await host.bowhead(project, 'dream', '--json'))
    assert.deepEqual(reports.map(report => [report.changes.length, report.tokens]), [[1, 321]])

    const [request] = model.requests
    assert.deepEqual([...request.tools ?? [], ...(request.input ?? []).flatMap(item => item.tools ?? [])], [])
    assert.ok(!JSON.stringify(request).includes(secret))
    assert.deepEqual(await host.stored('"remembered"'), [])

    model.refuses = true
    await host.bowhead(project, 'remember', 'The mascot is a heron.')
    assert.match((await host.start(bowheadBin, ['dream'], project).done).stderr, /no credit left/)
  })
}
