// Stands between DSH and the real model, to record requests. The key stays here, out of reach of the candidates.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { apiOf, describe } from '../../test/host/kit/model.js'

/** @typedef {{ url: string, key: string }} Upstream */

/**
 * Returns an object with the shape of the scripted model, which ignores its script.
 * @param {Upstream} upstream
 */
export async function startRelay(upstream) {
  /** @type {import('./trial.js').ModelRequest[]} */
  const requests = []
  const server = createServer(async (incoming, response) => {
    const api = apiOf(incoming.url)
    if (!api) return void response.writeHead(404).end()
    try {
      const body = await json(incoming)
      requests.push(describe(incoming.headers, body))
      const { path, headers } = api === '/v1/messages'
        ? { path: `/anthropic${api}`, headers: { 'x-api-key': upstream.key, 'anthropic-version': String(incoming.headers['anthropic-version']) } }
        : { path: api, headers: { authorization: `Bearer ${upstream.key}` } }
      const reply = await fetch(upstream.url.replace(/(\/anthropic)?\/?$/, '') + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
      })
      response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') ?? 'text/event-stream' })
      await pipeline(reply.body ?? [], response)
    } catch (error) {
      if (!response.headersSent) response.writeHead(502)
      response.end(JSON.stringify({ error: { message: String(error) } }))
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`,
    requests,
    plan() {},
    chats: (/** @type {string} */ session) => requests.filter(request => request.kind === 'chat' && request.session === session),
    close: () => server.close().closeAllConnections(),
  }
}
