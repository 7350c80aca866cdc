// A scripted chat model on loopback, in the wire formats of Claude Code and OpenCode, of Codex, and of Gemini CLI.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

export const defaultAnswer = 'A scripted answer.'
const summary = '<state_snapshot>A scripted summary.</state_snapshot>'

/**
 * Each request that offers tools takes the next of `replies`: a text, or a tool call as { name, args } or, for Codex's
 * free-form tools, { name, input }. A call's `tokens` is the size of the context that the model reports.
 * A function makes its reply from the conversation. `requests` holds the conversations that came with those requests, as JSON.
 */
export async function startModel() {
  const model = { requests: [], replies: [] }
  const server = createServer(async (request, response) => {
    const path = request.url.split('?')[0]
    if (path.endsWith(':generateContent')) return void response.end(JSON.stringify(geminiEvents(summary, 1)[0]))
    const format = path.endsWith(':streamGenerateContent') ? geminiEvents : { '/v1/messages': messageEvents, '/v1/responses': responseEvents }[path]
    if (request.method !== 'POST' || !format) return void response.writeHead(404).end()
    const body = await json(request)
    const working = body.tools?.length > 0
    if (working) model.requests.push(JSON.stringify(body.messages ?? body.input ?? body.contents))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const next = working && model.replies.shift()
    const reply = (typeof next === 'function' ? next(model.requests.at(-1)) : next) || defaultAnswer
    for (const event of format(reply, reply.tokens ?? 1)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    }
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return Object.assign(model, {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections()
      server.close()
    },
  })
}

function messageEvents(reply, tokens) {
  const usage = { input_tokens: tokens, output_tokens: 1 }
  const [block, delta] = reply.name
    ? [{ type: 'tool_use', id: `toolu_${randomUUID()}`, name: reply.name, input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(reply.args) }]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text: reply }]
  return [
    { type: 'message_start', message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reply.name ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

function responseEvents(reply, tokens) {
  const { name, namespace, args, input } = reply
  let item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: reply }] }
  if (args) item = { type: 'function_call', call_id: randomUUID(), namespace, name, arguments: JSON.stringify(args) }
  if (input) item = { type: 'custom_tool_call', call_id: randomUUID(), name, input }
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: randomUUID(), usage: { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 } } },
  ]
}

function geminiEvents(reply, tokens) {
  const part = reply.name ? { functionCall: { name: reply.name, args: reply.args } } : { text: reply }
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }], usageMetadata: { promptTokenCount: tokens, totalTokenCount: tokens + 1 } }]
}
