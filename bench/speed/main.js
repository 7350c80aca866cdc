// Each figure is taken in turns with an FTS5 query on the same texts, so both meet the same machine.
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { DatabaseSync } from 'node:sqlite'

const [corpora, ...sizes] = process.argv.slice(2)
const binary = process.env.BOWHEAD_BIN ?? 'bowhead'
const sessionTurns = 25
// The baseline would otherwise rank nearly every row for every question.
const stopWords = /^(an?|and|are|at|be|did|do|does|for|has|have|her|his|how|in|is|it|of|on|s|the|to|was|what|when|where|which|who|with)$/

/**
 * @param {string} file
 * @param {string} field
 * @returns {string[]}
 */
function column(file, field) {
  return globSync(join(corpora, file)).sort().flatMap(path => readFileSync(path, 'utf8').trim().split('\n').map(line => JSON.parse(line)[field]))
}

let seed = 1
/** @param {string[]} values */
const pick = values => values[(seed = seed * 48271 % 2147483647) % values.length]

/** @param {() => unknown} work */
async function milliseconds(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/**
 * @param {number[]} times
 * @param {number} share
 */
const quantile = (times, share) => Number(times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(2))

/** @param {string[]} texts */
function fts5(texts) {
  const db = new DatabaseSync(':memory:')
  db.exec('CREATE VIRTUAL TABLE texts USING fts5(content, tokenize=porter); BEGIN')
  const insert = db.prepare('INSERT INTO texts VALUES (?)')
  for (const text of texts) insert.run(text)
  db.exec('COMMIT')
  const search = db.prepare('SELECT content FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT 10')
  return (/** @type {string} */ query) => search.all((query.toLowerCase().match(/\w+/g) ?? []).filter(word => !stopWords.test(word)).map(word => `"${word}"`).join(' OR '))
}

/** @param {{ cwd: string, env: NodeJS.ProcessEnv }} options */
async function startMCP(options) {
  const child = spawn(binary, ['mcp'], { ...options, stdio: ['pipe', 'pipe', 'inherit'] })
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  let id = 0
  /**
   * @param {string} method
   * @param {object} params
   */
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params })}\n`)
    const reply = JSON.parse(String((await lines.next()).value))
    if (reply.error || reply.result.isError) throw new Error(JSON.stringify(reply))
  }
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'speed', version: '1' } })
  child.stdin.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
  return {
    call: (/** @type {string} */ name, /** @type {object} */ args) => request('tools/call', { name, arguments: args }),
    residentMB: () => Math.round(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1024),
    stop: () => child.stdin.end() && once(child, 'close'),
  }
}

/**
 * @param {number} size
 * @param {string} home
 */
async function measure(size, home) {
  const [originals, questions] = [column('memories.jsonl', 'content'), column('questions.jsonl', 'query')]
  const words = originals.flatMap(text => text.split(' '))
  // Every fifth word is swapped, so that copies differ and the words keep their frequencies.
  const variant = (/** @type {number} */ n) => originals[n % originals.length].split(' ').map((word, i) => ((n + i) % 5 ? word : pick(words))).join(' ')
  const texts = Array.from({ length: size }, (_, n) => variant(n))
  const baseline = fts5(texts)

  const options = { cwd: home, env: { PATH: process.env.PATH, HOME: home, BOWHEAD_HOME: join(home, 'store'), BOWHEAD_EMBEDDING_MODEL: 'none' } }
  const bowhead = (/** @type {string[]} */ args, input = '') => execFileSync(binary, args, { ...options, input })
  const lines = texts.map((content, n) => ({ id: `m${n}`, content, ...n % 5 && { level: 'turn', session: `s${Math.floor(n / sessionTurns)}` } }))
  writeFileSync(join(home, 'memories.jsonl'), lines.map(line => JSON.stringify(line)).join('\n'))
  const importing = await milliseconds(() => bowhead(['import', 'memories.jsonl']))
  const first = await milliseconds(() => bowhead(['recall', questions[0]]))

  const server = await startMCP(options)
  await server.call('memory_recall', { query: questions[0] })
  /** @type {Record<string, number[]>} */
  const times = { fts5: [], recall: [], write: [], command: [], hook: [] }
  for (let round = 0; round < 300; round++) {
    const query = pick(questions)
    times.fts5.push(await milliseconds(() => baseline(query)))
    times.recall.push(await milliseconds(() => server.call('memory_recall', { query })))
  }
  for (let round = 0; round < 100; round++) {
    const content = Array.from({ length: 16 }, () => pick(words)).join(' ')
    times.write.push(await milliseconds(() => server.call('memory_remember', { content })))
  }
  const resident = server.residentMB()
  await server.stop()
  for (let round = 0; round < 60; round++) {
    const prompt = pick(questions)
    const event = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: `new${round % 6}`, cwd: home, prompt })
    times.command.push(await milliseconds(() => bowhead(['recall', prompt])))
    times.hook.push(await milliseconds(() => bowhead(['hook'], event)))
  }
  return {
    ...Object.fromEntries(Object.entries(times).flatMap(([name, own]) => [[`${name} p50 ms`, quantile(own, 0.5)], [`${name} p95 ms`, quantile(own, 0.95)]])),
    'first command ms': Math.round(first),
    'import ms': Math.round(importing),
    'resident MB': resident,
  }
}

if (!corpora || globSync(join(corpora, 'memories.jsonl')).length === 0 || sizes.some(size => !/^[1-9]\d*$/.test(size))) {
  console.error('Usage: bench/speed/run.sh CORPORA [SIZE]...\nCORPORA is an English corpus for `bowhead eval`, or a quoted pattern of several.')
  process.exit(2)
}
/** @type {Record<string, Record<string, number>>} */
const table = {}
for (const size of sizes.length > 0 ? sizes : ['1000', '10000', '100000']) {
  const home = mkdtempSync(join(tmpdir(), 'bowhead-speed-'))
  try {
    for (const [name, value] of Object.entries(await measure(Number(size), home))) table[name] = { ...table[name], [size]: value }
  } finally {
    rmSync(home, { recursive: true })
  }
}
console.table(table)
