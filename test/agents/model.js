// A scripted chat model on loopback, in the wire formats of Claude Code and of Codex.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** Set `call` to have the next request that offers tools answered with that tool call. */
export async function startModel() {
  const model = { requests: [], call: undefined }
  const server = createServer(async (request, response) => {
    const format = { '/v1/messages': messageEvents, '/v1/responses': responseEvents }[request.url.split('?')[0]]
    if (request.method !== 'POST' || !format) return void response.writeHead(404).end()
    const body = await json(request)
    model.requests.push(JSON.stringify(body.messages ?? body.input))
    const call = body.tools?.length ? model.call : undefined
    if (call) model.call = undefined
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of format(call)) response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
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

const answer = 'A scripted answer.'

function messageEvents(call) {
  const usage = { input_tokens: 1, output_tokens: 1 }
  const [block, delta] = call
    ? [{ type: 'tool_use', id: 'call_1', name: `mcp__bowhead__${call.name}`, input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(call.args) }]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text: answer }]
  return [
    { type: 'message_start', message: { id: `msg_${crypto.randomUUID()}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

function responseEvents(call) {
  const item = call
    ? { type: 'function_call', call_id: 'call_1', namespace: 'mcp__bowhead', name: call.name, arguments: JSON.stringify(call.args) }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: answer }] }
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: 'response_1' } },
  ]
}
