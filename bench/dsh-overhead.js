// Measures what the plugin adds to a headless turn: node bench/dsh-overhead.js [PAIRS] [NOTES]
// Runs with and without it alternate, each in its own home, against a model that answers at once.
import assert from 'node:assert/strict'
import { Host } from '../test/host/kit/host.js'

const [pairs = 30, notes = 1000] = process.argv.slice(2).map(Number)
const plain = await Host.create()
const remembering = await Host.create('headless')

async function timeTurn(host, project, service) {
  const start = performance.now()
  const { requests, stderr } = await host.headless(project, `Which port does the service svc${service} listen on?`)
  const elapsed = performance.now() - start
  assert.equal(stderr, '')
  assert.equal(requests[0].text.includes(`svc${service} listens`), host === remembering)
  return elapsed
}

const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.round(q * (values.length - 1))]

try {
  const projects = new Map([plain, remembering].map(host => [host, host.project()]))
  const lines = Array.from({ length: notes }, (_, i) => JSON.stringify({ content: `The service svc${i} listens on port ${10_000 + i}.` }))
  await remembering.bowhead(projects.get(remembering), 'import', remembering.write('notes.jsonl', lines.join('\n')))
  for (const [host, project] of projects) await timeTurn(host, project, 0)

  const times = new Map([[plain, []], [remembering, []]])
  for (let pair = 1; pair <= pairs; pair++) {
    const order = pair % 2 ? [plain, remembering] : [remembering, plain]
    for (const host of order) times.get(host).push(await timeTurn(host, projects.get(host), pair % notes))
  }
  const added = times.get(remembering).map((time, i) => 100 * (time / times.get(plain)[i] - 1))
  const [low, median, high] = [0.25, 0.5, 0.75].map(q => `${quantile(added, q).toFixed(1)}%`)
  console.log(`without: ${quantile(times.get(plain), 0.5).toFixed(0)} ms; with: ${quantile(times.get(remembering), 0.5).toFixed(0)} ms`)
  console.log(`added: ${median} (median of ${pairs} pairs; quartiles ${low} to ${high}), with ${notes} notes`)
} finally {
  await Promise.all([plain.close(), remembering.close()])
}
