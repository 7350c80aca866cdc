import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { test } from 'node:test'
import { refusalOf } from '../../plugin/routes.js'
import { fakeHost } from './fakes.js'

const judge = (headers, remoteAddress = '127.0.0.1') => refusalOf({ headers: { host: '127.0.0.1:3080', ...headers }, socket: { remoteAddress } })

test("DSH's own page and local programs pass, by any loopback name", () => {
  for (const host of ['127.0.0.1:3080', 'localhost:3080', 'LOCALHOST', '[::1]:3080', '127.0.0.2:80']) {
    assert.equal(judge({ host }), undefined, host)
    assert.equal(judge({ host, origin: new URL(`http://${host}`).origin, 'sec-fetch-site': 'same-origin' }), undefined, host)
  }
  for (const address of ['::1', '::ffff:127.0.0.1']) assert.equal(judge({}, address), undefined, address)
})

test('a caller on another machine is refused, through a proxy too', () => {
  for (const address of ['192.0.2.7', '::ffff:192.0.2.7', '2001:db8::1', '']) assert.match(judge({}, address), /only to the machine/, address)
  for (const name of ['forwarded', 'x-forwarded-for', 'x-real-ip']) assert.match(judge({ [name]: '192.0.2.7' }), /only to the machine/, name)
})

test('a Host that is not loopback is refused', () => {
  for (const host of [undefined, '', 'example.com', '127.0.0.1.example.com', 'localhost.example.com:3080', 'localhost@example.com', '0.0.0.0:3080', '[']) {
    assert.match(judge({ host }), /Host header/, host)
  }
})

test('a request from another site is refused, and another port is another site', () => {
  for (const origin of ['https://example.com', 'null', '', 'http://127.0.0.1:3081', 'http://localhost:3080']) assert.match(judge({ origin }), /another site/, origin)
  for (const site of ['cross-site', 'same-site']) assert.match(judge({ 'sec-fetch-site': site }), /another site/, site)
})

async function listen(t, handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return server.address().port
}

/** Serves the plugin's routes over a core whose site is this handler, and returns a URL among them. */
async function routeTo(t, site, connection = {}) {
  const port = await listen(t, site)
  const handlers = new Map()
  const webServer = { register: ({ path, handler }) => handlers.set(path, handler) && (() => {}) }
  fakeHost(t, { services: { webServer, connection }, script: { listen: { result: { port, token: 'secret' } } } })
  return `http://127.0.0.1:${await listen(t, handlers.get('/bowhead'))}/bowhead/api/v1/status?dir=a`
}

test('a request that the core leaves unanswered is refused with the cause and the next step', async t => {
  const answer = await fetch(await routeTo(t, ({ socket }) => socket.destroy()))
  assert.equal(answer.status, 503)
  assert.match((await answer.json()).error.message, /^the core stopped before it answered .*; try again$/)
})

test('a DSH that signs browsers in guards the routes too, and its cookie stays with it', async t => {
  const echo = ({ url, headers }, response) => response.end(JSON.stringify([url, headers.authorization, headers.cookie]))
  const url = await routeTo(t, echo, { requestRejection: ({ headers }) => (headers.cookie === 'dsh=signed-in' ? undefined : 401) })

  const refused = await fetch(url)
  assert.equal(refused.status, 403)
  assert.match((await refused.json()).error.message, /not signed in/)
  const passed = await fetch(url, { headers: { cookie: 'dsh=signed-in' } })
  assert.deepEqual(await passed.json(), ['/api/v1/status?dir=a', 'Bearer secret', null])
})
