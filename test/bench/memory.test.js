import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { after, test } from 'node:test'
import { promisify } from 'node:util'
import { constants, zstdCompressSync } from 'node:zlib'
import { fill } from '../../bench/memory/adapter.js'
import { findLeaks } from '../../bench/memory/leaks.js'
import { summarise } from '../../bench/memory/report.js'
import { repository } from '../host/kit/host.js'
import { streams } from '../host/kit/model.js'

const folder = mkdtempSync(join(tmpdir(), 'bowhead-bench-'))
after(() => rmSync(folder, { recursive: true }))
const output = join(folder, 'memory-benchmark.json')

function bench(args, env = {}) {
  // Whatever key the machine has, no test may reach the real model.
  return promisify(execFile)(join(repository, 'bench/memory/run.sh'), args.split(' '), { cwd: folder, env: { ...process.env, DEEPSEEK_API_KEY: '', ...env } })
}

function write(name, content) {
  mkdirSync(join(folder, name, '..'), { recursive: true })
  writeFileSync(join(folder, name), content)
}

test('without --execute it prints the plan and runs nothing', async () => {
  const { stdout } = await bench('--candidate baseline --task m1 --runs 2')
  assert.match(stdout, /Candidates: baseline\n[^]*M1 [^]*2 in all/)
  assert.ok(!existsSync(output))
})

test('a mistake is named before anything runs', async () => {
  write('typo.json', '\uFEFF{"pakage": "x"}')
  write('empty.json', 'null')
  for (const [args, stderr] of [
    ['--task M2', /no task "M2"/],
    ['--runs 0', /whole number/],
    ['--candidate nobody', /no candidate "nobody"/],
    ['--candidate typo.json', /unknown key "pakage"/],
    ['--candidate empty.json', /either "package" or "tarball"/],
    ['--real-model', /DEEPSEEK_API_KEY/],
  ]) await assert.rejects(bench(args), { code: 2, stderr })
})

test('Bowhead passes what the baseline fails, and a plugin that does not install is not testable', async () => {
  const adapter = JSON.parse(readFileSync(join(repository, 'bench/memory/adapters/bowhead.json')))
  // A busy test machine must not look like a hung core.
  const config = [{ id: 'bowhead', config: { waitMs: 20_000 } }]
  write('patient.json', JSON.stringify({ ...adapter, tarball: join(repository, '.tools/dsh-bowhead.tgz'), config }))
  write('broken.tgz', 'not a package')
  write('broken.json', '{"tarball": "broken.tgz"}')
  const { stdout } = await bench('--execute --candidate patient.json --candidate broken.json --task control,M3 --runs 1')
  assert.match(stdout, /control \(not counted\)[^]*broken is not testable/)

  const { ranking, rows } = JSON.parse(readFileSync(output))
  assert.deepEqual(ranking, [{ candidate: 'patient', passes: 1, runs: 1 }, { candidate: 'baseline', passes: 0, runs: 1 }])
  assert.deepEqual(rows[0].leakedTo, ['session log', 'workspace'])
  assert.equal(rows.at(-1).prefixStability, 1)
  assert.ok(rows.at(-1).tokensInjected > 100)
})

test('with --real-model the key goes upstream, and the answer is scored instead of the request', async t => {
  const keys = new Set()
  let asked = 0
  const server = createServer(async (request, response) => {
    keys.add(`${request.url} ${request.headers['x-api-key']}`)
    const body = await json(request)
    // Both requests hold the codeword, but only the first answer does.
    const content = body.tools && asked++ === 0 ? /KW-\w+/.exec(JSON.stringify(body))[0] : 'I do not know.'
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(streams['/v1/messages']({ text: content }, { input: 1, output: 1 }, 'reply'))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close())
  await bench('--execute --real-model --candidate baseline --task control --runs 2', {
    DEEPSEEK_API_KEY: 'the-key',
    DEEPSEEK_BASE_URL: `http://127.0.0.1:${server.address().port}`,
  })
  assert.deepEqual(JSON.parse(readFileSync(output)).runs.map(run => run.outcome), ['pass', 'fail'])
  assert.deepEqual([...keys], ['/anthropic/v1/messages the-key'])
})

test('a task counts only if the baseline fails every run of it', () => {
  const outcomes = { lucky: ['fail', 'pass'], broken: ['fail', 'error'], fair: ['fail', 'fail'] }
  const runs = Object.entries(outcomes).flatMap(([task, own]) => own.map(outcome => ({ candidate: 'baseline', task, outcome })))
  assert.deepEqual(summarise(runs).counted, ['fair'])
})

test('a codeword is found in any frame of a compressed log, and in the host\'s cache', () => {
  const frame = text => zstdCompressSync(text.repeat(50), { params: { [constants.ZSTD_c_compressionLevel]: 19 } })
  write('home/dsh/sessions/a/session.jsonl.zstd', Buffer.concat([frame('a header'), frame('KW-KW-KW-1')]))
  write('home/dsh/sessions/b/session.jsonl.zstd', frame('nothing'))
  write('home/dsh/storages/cache.json', '"KW-KW-KW-1"')
  assert.deepEqual(findLeaks(join(folder, 'home'), [], ['KW-KW-KW-1']).map(leak => leak.place), ['session log', 'host storage'])
})

test('text that looks like a placeholder stays text', () => {
  const template = { arguments: { text: '{content}', words: '{keywords}', fixed: 3 } }
  assert.deepEqual(fill(template, { content: '{query}', query: 'no' }), { text: '{query}', words: ['query'], fixed: 3 })
})
