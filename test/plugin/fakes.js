// A small fake of DSH, for what the real one cannot be made to do, or does too slowly to try in every way.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { apply } from '../../plugin/index.js'

const blocks = text => [{ type: 'text', text }]
export const message = (text, source = { kind: 'user' }) => ({ id: 'm', role: 'user', content: blocks(text), source })

/** A session with methods that log events as DSH does. Its `clock` goes on by a second with each. */
export function fakeSession() {
  const log = []
  const session = {
    header: { id: 's1', version: 4, cwd: '/work' },
    surface: { nodes: [] },
    clock: 1_700_000_000_000,
    onEvent: () => {},
    requestHeader: () => undefined,
    snapshotEvents: () => [...log],
    eventAt: seq => log[seq],
    append(type, data, { surfaceOp } = {}) {
      const event = { type, seq: log.length, time: session.clock += 1000, data, surfaceOp }
      log.push(event)
      if (surfaceOp === 'append') session.surface.nodes.push(event.seq)
      session.onEvent(event)
    },
    say: (text, source) => session.append('user/message', message(text, source), { surfaceOp: 'append' }),
    answer: text => session.append('assistant/message', { message: { content: blocks(text) } }, { surfaceOp: 'append' }),
    useTool(name, args, output, isError = false) {
      const callId = `c${log.length}`
      session.append('tool/call', { callId, name, arguments: typeof args === 'string' ? args : JSON.stringify(args) })
      session.append('tool/result', { message: { toolCallId: callId, isError, content: blocks(output) } }, { surfaceOp: 'append' })
    },
    end: (kind = 'completed') => session.append('turn/end', { reason: { kind } }),
  }
  return session
}

/** Applies the plugin to a fake host with one agent, over a scripted core. */
export function fakeHost(t, { script = {}, config, services: more } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'bowhead-plugin-'))
  const log = join(folder, 'calls.jsonl')
  const rescript = next => writeFileSync(process.env.SCRIPTED_CORE, JSON.stringify({ log, ...next }))
  process.env.SCRIPTED_CORE = join(folder, 'script.json')
  writeFileSync(log, '')
  rescript(script)
  t.mock.method(console, 'error', () => {})

  const listeners = {}
  const emit = (name, ...args) => listeners[name].map(listener => listener(...args))[0]
  const disposers = []
  const registered = new Map()
  const registry = { register: item => registered.set(item.name, item) && (() => registered.delete(item.name)), get: () => undefined }
  const services = { tools: registry, commands: registry, ...more }
  const ctx = {
    ...services,
    on: (name, listener) => (listeners[name] ??= []).push(listener),
    get: name => services[name],
    inject: (names, use) => names.every(name => services[name]) && use(ctx),
    effect: start => disposers.push(start()),
  }
  const session = fakeSession()
  const agent = { session, ctx }
  apply(ctx, { bin: join(import.meta.dirname, 'scripted-core.js'), waitMs: 20_000, ...config })
  session.onEvent = event => emit('session/event', session, event)
  emit('agent/created', { agent })

  const dispose = () => Promise.all(disposers.splice(0).map(stop => stop()))
  t.after(async () => {
    await dispose()
    rmSync(folder, { recursive: true })
  })
  return {
    session,
    rescript,
    dispose,
    calls: method => readFileSync(log, 'utf8').split('\n').slice(0, -1).map(line => JSON.parse(line)).filter(call => call.method === method),
    command: line => registered.get('memory').handler({ agent, rawInput: line }),
    tool: name => registered.get(name),
    /** Runs a step as the host's loop does, and returns the messages that entered it. */
    async step(prompt, { signal = new AbortController().signal } = {}) {
      const [claimed, step] = [prompt ? [message(prompt)] : [], 1]
      const { messages } = await emit('agent/pre-step', { agent, messages: claimed, step, signal }, async () => ({ kind: 'enter', messages: claimed }))
      session.append('step/start', { step })
      for (const entered of messages) session.append('user/message', entered, { surfaceOp: 'append' })
      return messages
    },
  }
}
