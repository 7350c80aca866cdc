// The plugin's routes in the real "dsh web". Every request goes to this test's own host.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { Host, codeword, until } from './kit/host.js'

const memories = '/bowhead/api/v1/memories'
const entries = '/dsh-memory/entries'

let host, web
before(async () => {
  host = await Host.create('web')
  web = await host.web()
})
after(() => host.close())

/** Unlike fetch, this lets a test set any header. With a body it is a POST. */
async function send(path, { body, headers } = {}) {
  const outgoing = request(web.url + path, { method: body ? 'POST' : 'GET', headers: { 'content-type': 'application/json', 'cookie': web.cookie, ...headers } })
  outgoing.end(body && JSON.stringify(body))
  // A browser shows no answer until its body is sent, so even a refused one must be read to its end.
  const [[response]] = await Promise.all([once(outgoing, 'response'), once(outgoing, 'finish')])
  const answer = await text(response)
  const json = response.headers['content-type']?.includes('json') ? JSON.parse(answer) : undefined
  return { status: response.statusCode, headers: response.headers, text: answer, json }
}

test('the page is served under its own policy, and its API works in a workspace', async () => {
  assert.equal((await send('/bowhead?lang=zh')).headers.location, '/bowhead/?lang=zh')
  const page = await send('/bowhead/')
  assert.match(page.text, /<!doctype html>/i)
  assert.match(page.headers['content-security-policy'], /default-src 'none'/)

  const [project, word] = [host.project('商店 #1'), codeword()]
  const saved = await send(`${memories}?dir=${encodeURIComponent(project)}`, { body: { content: `发票上传到存储桶 ${word}。` }, headers: { origin: web.url } })
  assert.equal(saved.json.entry.project, '商店 #1')
  assert.ok((await web.ask(project, '发票上传到哪个存储桶？')).text.includes(word))
})

test("vault's route adds, lists and deletes in its old shapes", async () => {
  const content = `Release notes are drafted in ${codeword()}.`
  const { json: { added, id } } = await send(entries, { body: { action: 'add', content, tags: ['docs'] } })
  const [{ createdAt, updatedAt, ...newest }] = (await send(entries)).json.entries
  assert.deepEqual({ added, newest }, { added: true, newest: { id, content, tags: ['docs'], source: 'ui' } })
  for (const time of [createdAt, updatedAt]) assert.equal(new Date(time).toISOString(), time)
  assert.ok((await web.ask(host.project(), 'Where are release notes drafted?')).text.includes(content))
  assert.deepEqual((await send(entries, { body: { action: 'delete', id } })).json, { deleted: true })
})

test('another site, another host name, a relayed caller and one who is not signed in can neither read nor write', async () => {
  const content = codeword()
  const strangers = [{ origin: 'https://site.example' }, { 'sec-fetch-site': 'cross-site' }, { host: 'site.example' }, { 'x-forwarded-for': '192.0.2.7' }, { cookie: '' }]
  for (const headers of strangers) {
    for (const [path, body] of [[memories], [entries], [memories, { content }], [entries, { action: 'add', content }]]) {
      const { status, json } = await send(path, { body, headers })
      assert.equal(status, 403, `${path} with ${JSON.stringify(headers)}`)
      assert.equal(typeof (path === entries ? json.error : json.error.message), 'string')
    }
  }
  assert.deepEqual(await host.stored(content), [])
})

test('a body past the limit is refused with the reason, and the next request works', async () => {
  const content = 'a'.repeat(40 << 20)
  for (const [path, body] of [[memories, { content }], [entries, { action: 'add', content }]]) {
    const { status, text: answer } = await send(path, { body })
    assert.equal(status, 413, answer)
    assert.match(answer, /MiB/)
    assert.equal((await send(path)).status, 200)
  }
})

test('the routes work again after the core has crashed, and say why while it is missing', async () => {
  process.kill(await web.corePid(await web.session(host.project())), 'SIGKILL')
  await until('the new core', async () => (await send(memories)).status === 200)

  host.configure({ bin: `${host.root}/absent` })
  // While DSH swaps the plugin, the old core may fail a request in its own way, or DSH may answer it.
  const refusal = await until('the new config', async () => {
    const answer = await send(memories).catch(() => undefined)
    return answer?.text.includes('absent') && answer
  })
  assert.equal(refusal.status, 503)
  assert.match((await send('/bowhead/', { headers: { accept: 'text/html' } })).text, /^Bowhead: the core, .*absent, was not found/)
})

test("a plugin that has vault's route keeps it, however it registers", async () => {
  const rival = host.write('rival.mjs', `
    export const inject = ['webServer']
    export function apply(ctx, { kind, path }) {
      ctx.effect(() => ctx.webServer.register({ kind, path, handler: (_, response) => response.end(kind + path) }))
    }`)
  for (const config of [{ kind: 'prefix', path: '/dsh-memory' }, { kind: 'exact', path: entries }]) {
    await web.stop('SIGTERM')
    host.configure({ waitMs: 20_000 }, { insert: [{ id: 'rival', name: pathToFileURL(rival).href, config }] })
    web = await host.web()
    assert.equal((await send(memories)).status, 200)
    assert.equal((await send(entries)).text, config.kind + config.path)
    assert.doesNotMatch(web.output.stderr, /bowhead: |rival/)
  }
})
