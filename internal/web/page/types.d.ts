// The parts of the API's bodies that the page reads. api/v1/openapi.json describes them in full.

export interface Score {
  total: number
  words: number
  meaning?: number
  context?: number
  date?: number
  prior: number
  freshness: number
  relevance: number
  matched?: string[]
}

export interface Entry {
  id: string
  content: string
  title?: string
  level: string
  status: string
  scope: string
  project: string
  tags: string[]
  labels?: string[]
  key?: string
  goal?: string
  pinned?: boolean
  writer: string
  author?: string
  editors?: string[]
  teammate?: boolean
  origin?: string
  session?: string
  turn?: string
  speaker?: string
  created_at: string
  updated_at: string
  stated_at: string
  confirmed_at?: string
  used_at: string
  uses?: number
  freshness: number
  score?: Score
  conflicts?: string[]
  files?: { path: string }[]
  changed_files?: { path: string; gone: boolean }[]
  branch?: string
  package?: string
  review?: { held?: boolean; offered?: boolean; replaced?: boolean; level?: string; global?: boolean; pinned?: boolean; supersedes?: string[] }
}

export interface Detail extends Entry {
  surroundings?: Entry[]
}

export type Fields = Required<Pick<Entry, 'content' | 'level' | 'title' | 'tags' | 'pinned' | 'scope'>>

export type Patch = Partial<Omit<Fields, 'scope'>> & { verdict?: string; status?: string }

export interface Filter {
  all_projects: boolean
  levels: string[]
  statuses: string[]
  tag: string
}

export interface Remembered {
  merged: boolean
  superseded: string[]
  conflicts: string[]
  redacted?: string[]
}

export interface Erased {
  entries: Entry[]
  count: number
  unreached?: string[]
}

export interface Project {
  id: string
  name: string
  marks: string[]
  current: boolean
  role?: string
}

export interface Member {
  user: string
  role: string
}

export interface User {
  name: string
  operator: boolean
  disabled: boolean
}

export interface Token {
  id: string
  user: string
  label?: string
  created_at: string
  expires_at: string
  revoked_at?: string
}

export interface IssuedToken extends Token {
  secret: string
}

export interface Switched {
  on: boolean
  why_off?: string
}

export interface Session {
  id: string
  title?: string
  scope?: string
  created_at: string
  last_turn_at?: string
  branch: string
  agent?: string
  episodes: number
  matching?: number
  cards?: Episode[]
  memory: Switched
}

export interface SessionDetail {
  session: Session
  episodes: Episode[]
  turns: Entry[]
}

export interface Episode {
  id: string
  branch?: string
  started_at: string
  card: string
  files: string[]
  failures: Failure[]
  turns: string[]
}

export interface Failure {
  command: string
  error?: string
  passed?: string
  files?: string[]
  ran?: string[]
}

export interface Switch {
  at: string
  on: boolean
}

export interface Records {
  records: RecallRecord[]
  memories: Record<string, Entry>
  ratings: Record<string, Record<string, string> | undefined>
  switches?: Switch[]
}

/** A stored recall record, or a prompt to try. */
export interface Moment {
  record?: string
  prompt?: string
  project?: string
  session?: string
}

export interface RecallRecord {
  id: string
  kind: string
  at: string
  session?: string
  scope?: string
  compaction?: number
  query: string
  text?: string
  tokens: number
  shown: string[]
  excerpted?: string[]
  retired?: string[]
  undelivered?: boolean
  hits?: Hit[]
}

export interface Hit {
  id: string
  score: Score
  reason?: string
  missed?: string
}

export interface Review {
  conflicts: { later: Entry; earlier: Entry }[]
  writes: Entry[]
  offers: Entry[]
  replaced: { later: Entry; earlier: Entry }[]
  abandoned: Entry[]
  unchecked: { scope: string; project: string; notes: number }[]
  changed: Entry[]
  fading: Entry[]
}

export interface Report {
  id: string
  kind: string
  state: string
  scope: string
  at: string
  tokens: number
  dry_run?: boolean
  failure?: string
  changes: { action: string; note?: string; others?: string[]; stayed?: boolean }[]
}

export interface Reports {
  reports: Report[]
  memories: Record<string, Entry>
}

export interface Status extends Switched {
  project: { id: string; name: string }
  model: { name: string; state: string; problem?: string; bytes?: number; downloaded?: number; waiting: number }
  over_limit?: number
  problem?: { at: string; message: string }
}

export interface Backup {
  number: number
  at: string
  reason: string
  bytes: number
  notes: number
  turns: number
}

export interface RestoredBackup {
  intact: boolean
  changed: number
  undo?: Backup
}

export interface Found {
  path: string
  format?: string
  entries?: number
  sessions?: number
  problem?: string
}

export interface Growth {
  days: { date: string; notes: number; turns: number; injected_tokens: number; injected_by_kind?: Record<string, number>; tool_tokens: number; model_tokens: number }[]
  notes: number
  turns: number
}

export interface AuditEntry {
  seq: number
  at: string
  action: string
  writer: string
  author?: string
  subject: string
  scope?: string
  project?: string
  content?: string
}

export interface Verified {
  intact: boolean
  entries: number
  faults: { kind: string; seq?: number; id?: string }[]
  fault_count: number
}

export interface ImportOptions {
  project?: string
  into?: string
  dry_run?: boolean
}

export interface ImportReport {
  turns: number
  renamed: number
  updated?: number
  retired?: number
  passed_over?: string[]
  redacted: number
  sources: { path: string; format: string; imported: number; oversize?: string[]; unknown_fields?: string[] }[]
  imported: number
  skipped: number
  reasons: Record<string, number>
  global: number
  projects?: Record<string, number>
}

export interface Settings {
  settings: { halfLifeDays: number; [key: string]: any }
  path?: string
  editable: boolean
  overridden: string[]
}
