// The benchmark's command line. run.sh installs what it needs and starts it.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs, stripVTControlCharacters } from 'node:util'
import { readAdapter, UsageError } from './adapter.js'
import { measure } from './measure.js'
import { render, summarise } from './report.js'
import { tasks } from './tasks.js'

const help = `Usage: bench/memory/run.sh [--execute] [--candidate NAME|ADAPTER.json]... [--task TASK]... [--runs N]

  --execute      run the plan; without it, only print it
  --candidate    baseline, bowhead, dsh-mnemon or an adapter file (default: bowhead); the baseline always runs
  --task         ${Object.keys(tasks).join(', ')} (default: all)
  --runs         runs of each task for each candidate (default 3)
  --output       the JSON file to write (default memory-benchmark.json)
  --real-model   use DeepSeek, with DEEPSEEK_API_KEY, and score its answers; this costs money`

function readPlan() {
  const { values } = parseArgs({
    options: {
      'execute': { type: 'boolean' },
      'candidate': { type: 'string', multiple: true, default: ['bowhead'] },
      'task': { type: 'string', multiple: true, default: Object.keys(tasks) },
      'runs': { type: 'string', default: '3' },
      'output': { type: 'string', default: 'memory-benchmark.json' },
      'real-model': { type: 'boolean' },
      'help': { type: 'boolean', short: 'h' },
    },
  })
  const names = values.task.flatMap(list => list.split(',')).map(typed => {
    const name = Object.keys(tasks).find(known => known.toLowerCase() === typed.toLowerCase())
    if (!name) throw new UsageError(`There is no task "${typed}". The tasks are ${Object.keys(tasks).join(', ')}.`)
    return name
  })
  if (!/^[1-9]\d*$/.test(values.runs)) throw new UsageError(`--runs is "${values.runs}". Give a whole number from 1.`)
  const adapters = [...new Set(['baseline', ...values.candidate])].map(readAdapter)
  if (new Set(adapters.map(adapter => adapter.name)).size < adapters.length) throw new UsageError('Two candidates have one name. Rename an adapter file.')
  const { DEEPSEEK_API_KEY: key, DEEPSEEK_BASE_URL: url = 'https://api.deepseek.com' } = process.env
  if (values['real-model'] && !key) throw new UsageError('--real-model needs a key. Set DEEPSEEK_API_KEY.')
  return { ...values, adapters, tasks: [...new Set(names)], runs: Number(values.runs), upstream: values['real-model'] && key ? { url, key } : undefined }
}

/** @param {ReturnType<typeof readPlan>} plan */
function describePlan(plan) {
  return [
    `Candidates: ${plan.adapters.map(adapter => adapter.name).join(', ')}`,
    `Model: ${plan.upstream ? `the real one at ${plan.upstream.url}, scored on its answers` : 'scripted, scored on what reaches its request'}`,
    'Tasks:',
    ...plan.tasks.map(name => `  ${name.padEnd(12)}${tasks[name].about}`),
    `Runs: ${plan.runs} of each, ${plan.runs * plan.tasks.length * plan.adapters.length} in all, each with a new home and workspace`,
    'Add --execute to run this.',
  ].join('\n')
}

/** @param {ReturnType<typeof readPlan>} plan */
async function execute(plan) {
  // A file that cannot be written should fail before the runs, not after them.
  writeFileSync(plan.output, '', { flag: 'a' })
  const dsh = execFileSync(process.env.DSH_BIN ?? 'dsh', ['--version'], { encoding: 'utf8' }).trim()
  const packageStore = mkdtempSync(join(tmpdir(), 'memory-benchmark-'))
  process.once('exit', () => rmSync(packageStore, { recursive: true, force: true }))
  /** @type {import('./measure.js').Run[]} */
  const runs = []
  for (const task of plan.tasks) {
    // Candidates take turns, so that a slow spell of the machine falls on all alike.
    for (let round = 0; round < plan.runs; round++) {
      for (const adapter of plan.adapters) {
        if (runs.some(run => run.candidate === adapter.name && run.outcome === 'not testable')) continue
        const run = await measure(adapter, task, { packageStore, upstream: plan.upstream })
        runs.push(run)
        console.error(stripVTControlCharacters(`${task} ${adapter.name}: ${run.outcome}${run.outcome === 'error' ? `: ${run.reason}` : ''}`))
      }
    }
  }
  const summary = summarise(runs)
  writeFileSync(plan.output, `${JSON.stringify({ dsh, model: plan.upstream ? 'real' : 'scripted', ...summary, runs }, null, 2)}\n`)
  console.log(stripVTControlCharacters(`${render(summary)}\n\nWrote ${plan.output}`))
}

try {
  const plan = readPlan()
  if (plan.help) console.log(help)
  else if (plan.execute) await execute(plan)
  else console.log(describePlan(plan))
} catch (error) {
  console.error(`${/** @type {Error} */ (error).message}\nSee bench/memory/run.sh --help.`)
  process.exitCode = 2
}
