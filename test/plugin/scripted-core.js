#!/usr/bin/env node
// A core that misbehaves on purpose. SCRIPTED_CORE names a JSON file, read at every start:
// { log, [method]: "crash" | "hang" | "garbage" | { delayMs?, result? , error? } }.
import { appendFileSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const script = JSON.parse(readFileSync(process.env.SCRIPTED_CORE, 'utf8'))
const usual = { capture: { stored: 1, position: 0 }, context: { text: 'a block', record: 'r1' }, tool: { value: { id: 'n1' }, text: 'saved' } }

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line)
  const behaviour = script[method] ?? {}
  appendFileSync(script.log, `${JSON.stringify({ pid: process.pid, method, params })}\n`)
  if (behaviour === 'crash') {
    console.error('bowhead: the disk is on fire')
    process.exit(3)
  }
  if (behaviour === 'hang') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 120_000)
  const { delayMs = 0, error, result = usual[method] ?? { text: method } } = behaviour
  const reply = behaviour === 'garbage' ? 'Usage: some other program' : JSON.stringify({ jsonrpc: '2.0', id, ...(error ? { error } : { result }) })
  setTimeout(() => console.log(reply), delayMs).unref()
}
