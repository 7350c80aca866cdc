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
  teammate?: boolean
  origin?: string
  session?: string
  turn?: string
  speaker?: string
  created_at: string
  stated_at: string
  confirmed_at?: string
  used_at: string
  uses?: number
  freshness: number
  conflicts?: string[]
  files?: { path: string }[]
  changed_files?: { path: string; gone: boolean }[]
  review?: { held?: boolean; level?: string; global?: boolean; pinned?: boolean; supersedes?: string[] }
}

export interface Detail extends Entry {
  surroundings?: Entry[]
}

export type Draft = Partial<Pick<Entry, 'content' | 'level' | 'title' | 'tags' | 'pinned'>>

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
  notes: number
  turns: number
  count: number
  unreached?: string[]
}

export interface Project {
  id: string
  name: string
  marks: string[]
  current: boolean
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
  memory: Switched
}

export interface RecallRecord {
  kind: string
  at: string
  session?: string
  scope?: string
  compaction?: number
  query: string
  text?: string
  tokens: number
  shown: string[]
  retired?: string[]
  hits?: { id: string; score: Score; missed?: string }[]
}

export interface Review {
  conflicts: { later: Entry; earlier: Entry }[]
  writes: Entry[]
  changed: Entry[]
  fading: Entry[]
}

export interface Report {
  id: string
  kind: string
  state: string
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
  user?: string
  model: { name: string; state: string; problem?: string; bytes?: number; downloaded?: number; waiting: number }
  problem?: { at: string; message: string }
}

export interface Backup {
  number: number
  at: string
  reason: string
  bytes: number
}

export interface Growth {
  days: { date: string; notes: number; turns: number; injected_tokens: number; model_tokens: number }[]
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
  project?: string
  content?: string
}

export interface Verified {
  intact: boolean
  entries: number
  faults: { message: string }[]
  fault_count: number
}

export interface ImportReport {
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
