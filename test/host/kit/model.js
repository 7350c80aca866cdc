// @ts-nocheck
// A scripted stand-in for DeepSeek's APIs, on loopback: Messages for DSH 0.2, chat completions for 0.1.
// It is the only part of the host tests that is not real. Unless told otherwise it answers "ok", and
// its summaries and titles keep nothing.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A reply that calls a tool. Other replies are { text }, { status, error }, or a function of the request. */
export const call = (name, args) => ({ call: { name, arguments: JSON.stringify(args) } })
export const bash = command => call('bash', { command, description: 'Run a command' })
export const write = (file_path, content) => call('write', { file_path, content })
/** A reply that does not come. */
export const never = () => new Promise(() => {})
export const remember = (content, more) => call('memory_remember', { content, ...more })

export async function startModel() {
  const plans = new Map()
  const model = {
    requests: [],
    /** Answers Bowhead's own calls: selection, reflection and dreams. */
    onSideCall: () => ({ text: '{}' }),
    /** Sets the next replies in a session's chat. With no id, they go to any session that has no plan. */
    plan: (session, replies) => plans.set(session, [...replies]),
    chats: session => model.requests.filter(request => request.kind === 'chat' && request.session === session),
  }

  function replyTo(request) {
    if (request.kind === 'side') return model.onSideCall(request)
    if (request.kind !== 'chat') return { text: 'Earlier work.' }
    const reply = (plans.get(request.session) ?? plans.get(undefined))?.shift() ?? { text: 'ok' }
    return typeof reply === 'function' ? reply(request) : reply
  }

  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined)
    const api = apiOf(incoming.url)
    if (!body || !api) return void response.writeHead(404).end()
    const request = describe(incoming.headers, body)
    const number = model.requests.push(request)
    const reply = await replyTo(request)
    if (reply.status) return void response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: reply.error }))
    const usage = { input: tokens([request.messages, request.tools]), output: tokens(reply) }
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(streams[api](reply, usage, `call_${number}`))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${server.address().port}`
  model.close = () => server.close().closeAllConnections()
  return model
}

/** The path of the API that a URL asks for, if it is one of DeepSeek's. */
export const apiOf = url => Object.keys(streams).find(path => url.split('?')[0].endsWith(path))

/** Characters over four is enough to set off compaction. */
const tokens = value => Math.ceil(JSON.stringify(value).length / 4)
const textOf = content => (Array.isArray(content) ? content.map(part => part.text ?? '').join('') : content ?? '')

/** A request in the same shape for both APIs. */
export function describe(headers, body) {
  const messages = [...(body.system ? [{ role: 'system', content: body.system }] : []), ...body.messages].flatMap(split)
  const textsOf = role => messages.filter(message => message.role === role).map(message => textOf(message.content))
  return {
    kind: kindOf(headers, body, textsOf('system')[0]),
    session: headers['x-deepseek-harness-session-id'],
    body,
    messages,
    tools: (body.tools ?? []).map(tool => tool.function ?? tool),
    text: messages.map(message => textOf(message.content)).join('\n'),
    /** What Bowhead injected. */
    blocks: textsOf('user').filter(text => /^<[^>]* record="/.test(text)),
    toolResults: textsOf('tool'),
  }
}

/** The Messages API joins all that comes between two answers into one message. */
function split(message) {
  if (message.role !== 'user' || !Array.isArray(message.content)) return message
  return message.content.map(part => (part.type === 'tool_result' ? { ...part, role: 'tool' } : { role: 'user', content: [part] }))
}

function kindOf(headers, body, system = '') {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  if (body.tools?.length) return 'chat'
  return system.startsWith('Create a concise title') ? 'title' : 'side'
}

/** Writes a reply as each API streams it. */
export const streams = {
  '/v1/messages'({ text, call }, usage, id) {
    const [block, delta] = call
      ? [{ type: 'tool_use', id, name: call.name, input: {} }, { type: 'input_json_delta', partial_json: call.arguments }]
      : [{ type: 'text', text: '' }, { type: 'text_delta', text }]
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', content: [], usage: { input_tokens: usage.input, output_tokens: 0 } } },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: usage.output } },
      { type: 'message_stop' },
    ].map(event => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('')
  },

  '/chat/completions'({ text, call }, usage, id) {
    // Text comes in pieces, as from a real model. DSH 0.1 numbers each piece as an event.
    const deltas = call ? [{ tool_calls: [{ index: 0, id, type: 'function', function: call }] }] : text.match(/[^]{1,40}/gu).map(content => ({ content }))
    const chunks = [
      ...deltas.map(delta => ({ choices: [{ index: 0, delta: { role: 'assistant', ...delta } }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
      { choices: [], usage: { prompt_tokens: usage.input, completion_tokens: usage.output, prompt_cache_hit_tokens: 0 } },
    ]
    return [...chunks.map(chunk => JSON.stringify(chunk)), '[DONE]'].map(data => `data: ${data}\n\n`).join('')
  },
}

/** Whether a request only appends to an earlier one, so that the provider's prefix cache holds. */
export function extendsPrefix(earlier, later) {
  return JSON.stringify(earlier.tools) === JSON.stringify(later.tools)
    && JSON.stringify(later.messages).startsWith(JSON.stringify(earlier.messages).slice(0, -1))
}
