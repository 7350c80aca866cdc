// @ts-nocheck
// A scripted stand-in for DeepSeek's chat API, on loopback. It is the only part of the host tests
// that is not real. Unless told otherwise it answers "ok", and its summaries keep nothing.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A reply that calls a tool. Other replies are { text }, { status, error }, or a function of the request. */
export const call = (name, args) => ({ call: { name, arguments: JSON.stringify(args) } })
export const bash = command => call('bash', { command, description: 'Run a command' })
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
    if (!body || !incoming.url.endsWith('/chat/completions')) return void response.writeHead(404).end()
    const request = describe(incoming.headers, body)
    const number = model.requests.push(request)
    send(response, await replyTo(request), request, number)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${server.address().port}`
  model.close = () => server.close().closeAllConnections()
  return model
}

export function describe(headers, body) {
  const texts = body.messages.map(({ content }) => (Array.isArray(content) ? content.map(part => part.text).join('') : content ?? ''))
  return {
    kind: kindOf(headers, body),
    session: headers['x-deepseek-harness-session-id'],
    body,
    text: texts.join('\n'),
    /** What Bowhead injected. */
    blocks: texts.filter((text, i) => body.messages[i].role === 'user' && /^<[^>]* record="/.test(text)),
    toolResults: texts.filter((_, i) => body.messages[i].role === 'tool'),
  }
}

function kindOf(headers, body) {
  if (headers['x-deepseek-harness-compact']) return 'compaction'
  if (body.tools?.length) return 'chat'
  return body.max_tokens === 64 ? 'title' : 'side'
}

function send(response, reply, request, number) {
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: reply.error }))
    return
  }
  const toolCalls = reply.call && [{ index: 0, id: `call_${number}`, type: 'function', function: reply.call }]
  // Characters over four is enough to set off compaction.
  const tokens = value => Math.ceil(JSON.stringify(value).length / 4)
  const chunks = [
    { choices: [{ index: 0, delta: { role: 'assistant', content: reply.text, tool_calls: toolCalls } }] },
    { choices: [{ index: 0, delta: {}, finish_reason: reply.finish ?? (reply.call ? 'tool_calls' : 'stop') }] },
    { choices: [], usage: { prompt_tokens: tokens(request.body), completion_tokens: tokens(reply), prompt_cache_hit_tokens: 0 } },
  ]
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`)
  response.end('data: [DONE]\n\n')
}

/** Whether a request only appends to an earlier one, so that the provider's prefix cache holds. */
export function extendsPrefix(earlier, later) {
  return JSON.stringify(earlier.body.tools) === JSON.stringify(later.body.tools)
    && JSON.stringify(later.body.messages).startsWith(JSON.stringify(earlier.body.messages).slice(0, -1))
}
