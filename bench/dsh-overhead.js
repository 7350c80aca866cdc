// Measures what the plugin adds to a headless turn: node bench/dsh-overhead.js [PAIRS] [NOTES]
// Runs with and without it alternate, each in its own home, against a model that answers at once.
// Then it measures how long a core that hangs holds up a prompt. Run "scripts/test host" first, for DSH and the binary.
import assert from 'node:assert/strict'
import { Host } from '../test/host/kit/host.js'

const [pairs = 250, notes = 1000] = process.argv.slice(2).map(Number)
const sorted = values => values.toSorted((a, b) => a - b)
const median = values => sorted(values)[values.length >> 1]

/** The 95% confidence interval of the median, from ranks, so that a few slow runs do not move it. */
function interval(values) {
  const rank = Math.max(0, Math.floor(values.length / 2 - 0.98 * Math.sqrt(values.length)))
  return [sorted(values)[rank], sorted(values).at(-1 - rank)]
}

async function measureTurns(plain, remembering) {
  const projects = new Map([plain, remembering].map(host => [host, host.project()]))
  const lines = Array.from({ length: notes }, (_, i) => JSON.stringify({ content: `The service svc${i} listens on port ${10_000 + i}.` }))
  await remembering.bowhead(projects.get(remembering), 'import', remembering.write('notes.jsonl', lines.join('\n')))

  async function timeTurn(host, service) {
    const start = performance.now()
    const { requests, stderr } = await host.headless(projects.get(host), `Which port does the service svc${service} listen on?`)
    const elapsed = performance.now() - start
    assert.equal(stderr, '')
    assert.equal(requests[0].text.includes(`svc${service} listens`), host === remembering)
    return elapsed
  }

  for (const host of projects.keys()) await timeTurn(host, 0)
  const times = new Map([[plain, []], [remembering, []]])
  for (let pair = 1; pair <= pairs; pair++) {
    const order = pair % 2 ? [plain, remembering] : [remembering, plain]
    for (const host of order) times.get(host).push(await timeTurn(host, pair % notes))
  }
  const added = times.get(remembering).map((time, i) => 100 * (time / times.get(plain)[i] - 1))
  const [middle, low, high] = [median(added), ...interval(added)].map(value => `${value.toFixed(1)}%`)
  console.log(`without: ${median(times.get(plain)).toFixed(0)} ms; with: ${median(times.get(remembering)).toFixed(0)} ms`)
  console.log(`added: ${middle} (median of ${pairs} pairs; 95% interval ${low} to ${high}), with ${notes} notes`)
}

async function measureHang(host) {
  const web = await host.web()
  const session = await web.session(host.project())
  async function timeToModel() {
    let reached
    const start = performance.now()
    await web.prompt(session, 'Go on.', () => {
      reached = performance.now()
      return { text: 'ok' }
    })
    return (reached - start).toFixed(0)
  }
  await timeToModel()
  const usual = await timeToModel()
  process.kill(await web.corePid(session), 'SIGSTOP')
  console.log(`prompt to model: ${usual} ms; as the core hangs: ${await timeToModel()} ms; the next prompt: ${await timeToModel()} ms`)
}

const [plain, remembering] = [await Host.create(), await Host.create()]
try {
  // As users install it: with no config, which DSH would read and watch in one home only.
  await remembering.bowhead(remembering.root, 'setup', 'dsh')
  await measureTurns(plain, remembering)
  await measureHang(remembering)
} finally {
  await Promise.all([plain.close(), remembering.close()])
}
