// Small fakes of the shapes that DSH has had. Only the first can also be run for real.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { apply } from '../../plugin/index.js'

export const shapes = {
  '0.1.0': { version: 0, eventMethods: false },
  '0.1.2': { version: 0, eventMethods: true },
  '0.1.7 and later': { version: 4, eventMethods: true },
}

const blocks = text => [{ type: 'text', text }]
export const message = (text, source = { kind: 'user' }) => ({ id: 'm', role: 'user', content: blocks(text), source })

/** A session of one shape, with methods that log events as that version of DSH does. */
export function fakeSession({ version, eventMethods }, { copied, ...header } = {}) {
  const log = []
  const session = {
    header: { id: 's1', version, cwd: '/work', ...header },
    surface: { nodes: [] },
    onEvent: () => {},
    requestHeader: () => undefined,
    append(type, data, { surfaceOp } = {}) {
      if (version >= 4 && data.source?.kind === 'plugin') throw new Error('log format 4 refuses the kind "plugin"')
      const event = { type, seq: log.length, time: 1_700_000_000_000 + log.length, data, surfaceOp }
      log.push(event)
      if (surfaceOp === 'append') session.surface.nodes.push(event.seq)
      session.onEvent(event)
      return event
    },
    say: (text, source) => session.append('user/message', message(text, source), { surfaceOp: 'append' }),
    answer: text => session.append('assistant/message', { message: { content: blocks(text) } }, { surfaceOp: 'append' }),
    useTool(name, args, output, isError = false) {
      const callId = `c${log.length}`
      const outcome = { toolCallId: callId, isError, content: blocks(output) }
      session.append('tool/call', { callId, name, arguments: JSON.stringify(args) })
      session.append('tool/result', { message: version >= 4 ? outcome : { content: [outcome] } }, { surfaceOp: 'append' })
    },
    useToolFromCode(name, args) {
      session.append(version >= 4 ? 'tool/ptc-dispatch' : 'tool/code-dispatch', { name, arguments: args, isError: false, content: [] })
    },
    end: (kind = 'completed') => session.append('turn/end', { reason: { kind } }),
    compact(dropped) {
      const source = version >= 4 ? { kind: 'compact-checkpoint' } : { kind: 'plugin', plugin: 'compact' }
      const { seq } = session.append('user/message', message('a summary', source), { surfaceOp: { op: 'replace' } })
      session.surface.nodes.splice(0, dropped, seq)
      return seq
    },
  }
  if (eventMethods) Object.assign(session, { snapshotEvents: () => [...log], eventAt: seq => log[seq] })
  else session.events = log
  if (version >= 4) session.inheritedEventCount = copied ?? 0
  else session.header.seedLength = copied
  return session
}

/** Applies the plugin to a fake host with one agent, over a scripted core. */
export function fakeHost(t, { shape = shapes['0.1.0'], script = {}, config, services: more } = {}) {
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
  const session = fakeSession(shape)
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
    async step(prompt, step = prompt ? 1 : 2) {
      const claimed = prompt ? [message(prompt)] : []
      const { messages } = await emit('agent/pre-step', { agent, messages: claimed, step }, async () => ({ kind: 'enter', messages: claimed }))
      session.append('step/start', { step })
      for (const entered of messages) session.append('user/message', entered, { surfaceOp: 'append' })
      return messages
    },
  }
}
