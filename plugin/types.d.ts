// The parts of DSH that the plugin touches, declared here so that it depends on no DSH package.
// A member that only some versions of DSH have is optional, and only host.js may read it.

import type { IncomingMessage, ServerResponse } from 'node:http'

export interface ContentBlock {
  type: string
  text?: string
}

export interface Message {
  id: string
  role: string
  content: ContentBlock[]
  source: { kind: string; plugin?: string; form?: string; principal?: object }
}

export interface SessionEvent {
  type: string
  seq: number
  /** Milliseconds since the epoch. */
  time: number
  /** Its shape depends on `type`. */
  data: any
  /** An object when the event replaces earlier messages in the model's view. */
  surfaceOp?: 'append' | object
}

/** What a tool call came to. */
export interface Outcome {
  isError?: boolean
  content: ContentBlock[]
}

export interface SessionHeader {
  id: string
  /** The format of the session's log. */
  version: number
  cwd?: string
  origin?: string
  parentSession?: string
  seedLength?: number
}

/** What live and stored sessions have in common. */
export interface SessionLog {
  header: SessionHeader
  events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  eventAt?(seq: number): SessionEvent | undefined
  inheritedEventCount?: number
}

export interface Route {
  provider: string
  model: string
}

export interface Session extends SessionLog {
  /** `nodes` are the seqs of the events that the model sees. */
  surface: { nodes: readonly number[] }
  requestHeader(): { config: Route } | undefined
  append(type: string, data: unknown, options: { surfaceOp: 'append' }): unknown
}

export interface Agent {
  session: Session
  status: string
  ctx: Context
}

export interface Step {
  agent: Agent
  messages: Message[]
  step: number
  signal: AbortSignal
}

export interface StepDecision {
  kind: string
  messages?: Message[]
}

export interface ToolDescription {
  name: string
  description: string
  parameters: object
}

export interface Tool extends ToolDescription {
  output: { schema: object; render(args: object, value: unknown): ContentBlock[] }
  execute(args: object, execution: { agent?: Agent; signal: AbortSignal }): Promise<unknown>
}

export interface CommandResult {
  kind: 'success' | 'error'
  text: string
}

export interface Command {
  name: string
  description: string
  input?: { hint: string }
  handler(invocation: { agent: Agent; rawInput: string; signal: AbortSignal }): Promise<CommandResult>
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
}

export type StreamChunk =
  | { type: 'text-delta'; text: string }
  | { type: 'usage'; usage: Usage }
  | { type: 'finish'; reason: { kind: string; failure?: { code: string; message: string } } }

export interface Services {
  agents: { list(): Agent[]; get(id: string): Agent | undefined }
  agentDefaultModel: { currentSelection(): Route }
  appExit(code: number): void
  commands: { register(command: Command): () => void }
  /** `requestRejection` gives an HTTP status, or nothing if the request may pass. */
  connection: { requestRejection?(request: IncomingMessage): number | undefined }
  llm: {
    stream(request: object): AsyncIterable<StreamChunk>
    resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: { id: string }[] } }>
  }
  loader: { await(): Promise<void> }
  sessionQuery: {
    listSessions(): Promise<{ header: SessionHeader }[]>
    readSession(id: string): Promise<{ session: SessionHeader; events: SessionEvent[]; inheritedEventCount?: number }>
  }
  systemPrompt: { section(section: { name: string; order: number; text: string }): () => void }
  tools: { register(tool: Tool): () => void; get(name: string, scope: Agent): unknown }
  webServer: {
    register(route: { kind: 'prefix'; path: string; handler(request: IncomingMessage, response: ServerResponse): unknown }): () => void
  }
  workspaceRegistry: { archivedSessionIds: Iterable<string> }
}

export interface Events {
  'agent/created'(payload: { agent: Agent }): void
  'agent/disposed'(payload: { agent: Agent }): void
  'agent/pre-step'(step: Step, next: () => Promise<StepDecision>): Promise<StepDecision>
  'agent/request-error'(
    payload: { agent: Agent; signal: AbortSignal },
    next: () => Promise<{ kind: string } | undefined>,
  ): Promise<{ kind: string } | undefined>
  'session/event'(session: Session, event: SessionEvent): void
}

/** A service is a property only inside `inject`; `get` works anywhere. */
export interface Context extends Services {
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(names: (keyof Services)[], apply: (ctx: Context) => void): void
  effect(start: () => () => unknown): void
}

/** How DSH's page loads a plugin's client half. */
export interface ModuleLoader {
  load(module: { id: string; factory(fromHost: (name: 'react') => React): object }): void
}

export interface React {
  createElement(tag: string, props: object): unknown
  useSyncExternalStore<Value>(subscribe: (changed: () => void) => () => void, read: () => Value): Value
}

export interface ClientContext {
  slots: {
    inject(slot: string, fill: () => () => void): void
    register(entry: { name: string; id: string; order: number; label(): string }, component: (props: SectionProps) => unknown): () => void
  }
}

export interface SessionList {
  byId: Record<string, { cwd?: string; retainedBy?: { mainView?: number } } | undefined>
  current?: string
}

export interface SectionProps {
  useSessions?<Value>(select: (list: SessionList) => Value): Value
}

/** The plugin's row in cordis.patch.yml. Other keys are settings, which go to the core unread. */
export interface Config {
  bin?: string
  waitMs?: number
  [setting: string]: unknown
}

/** A session as the core knows it. */
export interface SessionRef {
  id: string
  /** The folder that the session began in, which decides its project. */
  cwd?: string
  /** The folder that the agent has since gone to. */
  directory?: string
  subagent: boolean
  parent?: string
  seed_length: number
}

export interface ToolCall {
  name: string
  arguments: string
  error?: string
  /** The folder that it worked in. */
  folder: string
}

export interface Call {
  kind: 'read' | 'edit' | 'command'
  path?: string
  command?: string
  failed?: boolean
  /** The lines that were read or written, or the output of a failed command. */
  text?: string
  replaced?: string
  folder: string
}

export interface Turn {
  position: number
  speaker: 'user' | 'assistant'
  text: string
  at: string
  tools?: ToolCall[]
  calls?: Call[]
  /** What DSH calls the session from here on. */
  title?: string
}

export interface TurnEnd {
  position: number
  aborted: boolean
  steps: string[]
}

/** A turn, or the end of one, on its way to the core. */
export interface Item {
  turn?: Turn
  end?: TurnEnd
  position: number
  seq: number
  directory: string
  /** True if it happened before the plugin began to follow the session. */
  replayed?: boolean
}

/** What the core needs to find its place in a session that it once captured by DSH's own numbers. */
export interface History {
  marks: { number: number; position: number; at: string; speaker: string }[]
  switched_at?: string
}

export interface Job {
  id: string
  session: string
  system: string
  prompt: string
  maxTokens: number
}
