// Every request that the page makes. Addresses are relative, so the page works under any prefix.
import { ApiError } from './errors.js'
import { param } from './route.js'
import { t } from './text.js'

/** @import * as T from '../types.js' */
/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */

/** Sends "out" when the server no longer knows the browser. */
export const signOuts = new EventTarget()

/** The folder that a host works in, which gives the current project and the files that notes cite. */
const dir = new URLSearchParams(location.search).get('dir') ?? undefined

/** The session that a host has open, if it says. */
export const hostSession = new URLSearchParams(location.search).get('session')

/** The project of that folder, which has no id until its first memory. */
export const here = { id: '', name: '' }

export const scope = () => ({ all_projects: !param('project') })

/**
 * @param {string} path
 * @param {Query} [query]
 */
function address(path, query) {
  const { project = param('project'), ...rest } = query ?? {}
  // The server looks at a project's files only when the folder, not an id, selects it.
  const pairs = Object.entries({ dir, project: project !== here.id && project, ...rest })
    .flatMap(([name, values]) => [values].flat().filter(Boolean).map((value) => [name, String(value)]))
  return `api/v1/${path}?${new URLSearchParams(pairs)}`
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{query?: Query, body?: object, signal?: AbortSignal}} [options]
 * @returns {Promise<any>}
 */
async function call(method, path, { query, body, signal } = {}) {
  const file = body instanceof Blob
  const response = await fetch(address(path, query), {
    method,
    signal,
    body: file ? body : body && JSON.stringify(body),
    headers: body && { 'Content-Type': file ? 'application/octet-stream' : 'application/json' },
  }).catch((error) => {
    throw signal?.aborted ? error : new Error(t('unreachable'))
  })
  if (response.ok) return response.json()
  // A proxy's error page is not in the API's shape.
  const { error } = await response.json().catch(() => ({}))
  if (response.status === 401) signOuts.dispatchEvent(new Event('out'))
  throw error ? new ApiError(error) : new Error(`${t('unreachable')} (HTTP ${response.status})`)
}

/** @type {(path: string, query: Query, signal?: AbortSignal) => Promise<any>} */
const get = (path, query, signal) => call('GET', path, { query, signal })

/** @type {(path: string, body?: object, query?: Query, signal?: AbortSignal) => Promise<any>} */
const post = (path, body = {}, query, signal) => call('POST', path, { body, query, signal })

const segment = encodeURIComponent

/**
 * When this page changed a note, by the note's id and its time before that. The user may act again before it is drawn anew.
 * @type {Map<string, string>}
 */
const ownChanges = new Map()

/**
 * Makes a write depend on the memories being as the user saw them.
 * @param {T.Entry[]} seen
 */
function unchanged(seen) {
  const times = seen.flatMap(({ id, updated_at }) => [updated_at, ownChanges.get(`${id} ${updated_at}`) ?? []].flat())
  return { if_updated_at: times.sort((a, b) => Date.parse(a) - Date.parse(b)).at(-1) }
}

/** @type {(ids: string[], patch: T.Patch, seen?: T.Entry[]) => Promise<{redacted?: string[]}>} */
async function update(ids, patch, seen = []) {
  /** @type {{entries: T.Entry[], redacted?: string[]}} */
  const updated = await call('PATCH', 'memories', { body: { ids, ...patch, ...unchanged(seen) } })
  const now = new Map(updated.entries.map(({ id, updated_at }) => [id, updated_at]))
  for (const { id, updated_at } of seen) ownChanges.set(`${id} ${updated_at}`, now.get(id) ?? updated_at)
  return updated
}

export const api = {
  /** @type {(filter: T.Filter & {pinned: boolean, offset: number, limit: number}, signal: AbortSignal) => Promise<{entries: T.Entry[], total: number}>} */
  list: (filter, signal) => get('memories', { ...filter }, signal),
  /** @type {(text: string, filter: T.Filter & {pinned: boolean, limit: number}, signal: AbortSignal) => Promise<T.Entry[]>} */
  find: async (text, filter, signal) => (await get('find', { text, ...filter }, signal)).entries,
  /** @type {(query: string, filter: T.Filter & {limit: number}, signal: AbortSignal) => Promise<T.Entry[]>} */
  recall: async (query, filter, signal) => (await post('recall', { query, ...filter, peek: true }, {}, signal)).entries,
  /** @type {(id: string, signal?: AbortSignal) => Promise<T.Detail>} */
  show: (id, signal) => get(`memories/${segment(id)}`, {}, signal),
  /** @type {(id: string, signal?: AbortSignal) => Promise<T.Entry[]>} */
  history: async (id, signal) => (await get(`memories/${segment(id)}/history`, {}, signal)).entries,
  /** @type {(signal: AbortSignal) => Promise<{tag: string, count: number}[]>} */
  tags: async (signal) => (await get('tags', scope(), signal)).tags,

  /** @type {(note: T.Patch, project: string) => Promise<T.Remembered>} */
  remember: (note, project) => post('memories', { ...note, global: project === 'global' }, { project }),
  update,
  /** @type {(ids: string[], to: string) => Promise<unknown>} */
  move: (ids, to) => post('memories/move', { ids, to }, { project: '' }),
  /** @type {(ids: string[], seen: T.Entry[]) => Promise<unknown>} */
  forget: (ids, seen) => post('memories/forget', { ids, ...unchanged(seen) }),
  /** @type {(ids: string[]) => Promise<unknown>} */
  restore: (ids) => post('memories/restore', { ids }),
  /** @type {(ids: string[]) => Promise<unknown>} */
  reinstate: (ids) => post('memories/reinstate', { ids, roll_back: true }),
  /** @type {(request: {ids?: string[], session?: string, dry_run?: boolean}, seen?: T.Entry[]) => Promise<T.Erased>} */
  erase: (request, seen = []) => post('memories/erase', { ...request, ...unchanged(seen) }),

  /** @type {(filter: {text: string, file: string, branch: string, cards: number, limit: number}, signal: AbortSignal) => Promise<T.Session[]>} */
  sessions: async (filter, signal) => (await get('sessions', { ...scope(), ...filter }, signal)).sessions,
  /** @type {(id: string, signal: AbortSignal) => Promise<T.SessionDetail>} */
  session: (id, signal) => get(`sessions/${segment(id)}`, {}, signal),
  /** @type {(session: string, on: boolean) => Promise<T.Switched>} */
  switchSession: (session, on) => call('PUT', `sessions/${segment(session)}/switch`, { body: { on } }),
  /** @type {(session: string, limit: number, signal: AbortSignal) => Promise<T.Records>} */
  records: (session, limit, signal) => get('records', { ...scope(), session, limit }, signal),
  /** @type {(record: string, id: string, rating: string) => Promise<unknown>} */
  rate: (record, id, rating) => post('records/rate', { record, id, rating }),
  /** @type {(id: string, moment: T.Moment, signal: AbortSignal) => Promise<{entry: T.Entry, hit: T.Hit}>} */
  why: (id, { record, prompt, ...where }, signal) => post('why', { id, record, prompt }, where, signal),
  /** @type {(prompt: string, project: string, session: string, signal: AbortSignal) => Promise<{record?: T.RecallRecord, entries: T.Entry[]}>} */
  peek: (prompt, project, session, signal) => post('context', { prompt, peek: true }, { project, session }, signal),

  /** @type {(signal: AbortSignal, options?: {no_fading: boolean}) => Promise<T.Review>} */
  review: (signal, options) => get('review', { ...scope(), ...options }, signal),
  /** @type {(entry: T.Entry, approve: boolean) => Promise<{entries: T.Entry[]}>} */
  decide: (entry, approve) => post('review/decide', { ids: [entry.id], approve, ...unchanged([entry]) }),
  /** @type {(id: string) => Promise<unknown>} */
  undoDecision: (id) => post('review/undo', { id }),
  /** @type {(keep: T.Entry, other: T.Entry, both?: boolean) => Promise<unknown>} */
  settle: (keep, other, both) => post('review/settle', { keep: keep.id, other: other.id, both, ...unchanged([keep, other]) }),
  /** @type {(limit: number, signal: AbortSignal) => Promise<T.Reports>} */
  reports: (limit, signal) => get('dreams', { ...scope(), limit }, signal),
  /** @type {(id: string) => Promise<T.Reports>} */
  undoReport: (id) => post(`dreams/${segment(id)}/undo`),

  /** @type {() => Promise<string>} */
  pulse: async () => (await get('pulse', { project: '' })).pulse,
  /** @type {() => Promise<T.Project[]>} */
  projects: async () => (await get('projects', { project: '' })).projects ?? [],
  /** @type {(query: {project?: string, session?: string}, signal?: AbortSignal) => Promise<T.Status>} */
  status: (query, signal) => get('status', query, signal),
  /** @type {(days: number, signal: AbortSignal) => Promise<T.Growth>} */
  growth: (days, signal) => get('growth', { ...scope(), days }, signal),
  /** @type {(signal: AbortSignal) => Promise<number>} */
  toolTokens: async (signal) => (await get('tools', {}, signal)).tokens,
  /** @type {(offset: number, limit: number, signal: AbortSignal) => Promise<{entries: T.AuditEntry[], total: number}>} */
  audit: (offset, limit, signal) => get('audit', { ...scope(), offset, limit }, signal),
  /** @type {() => Promise<T.Verified>} */
  verify: () => post('audit/verify'),
  /** @type {(signal: AbortSignal) => Promise<T.Backup[]>} */
  backups: async (signal) => (await get('backups', {}, signal)).backups ?? [],
  /** @type {() => Promise<T.Backup>} */
  backUp: () => post('backups'),
  /** @type {(number: number, dry_run: boolean) => Promise<T.RestoredBackup>} */
  restoreBackup: (number, dry_run) => post(`backups/${number}/restore`, { dry_run }, { project: '' }),
  /** @type {() => Promise<unknown>} */
  pullModel: () => post('model/pull'),
  /** @type {(file: File, options: T.ImportOptions) => Promise<T.ImportReport>} */
  upload: (file, options) => post('import', file, { name: file.name, ...options }),
  /** @type {() => Promise<T.Found[]>} */
  found: async () => (await get('import/found', {})).found,
  /** @type {(paths: string[], options: T.ImportOptions) => Promise<T.ImportReport>} */
  importFound: (paths, { project, ...options }) => post('import/found', { paths, ...options }, { project }),
  /** @type {(format: 'jsonl' | 'markdown') => string} */
  exportAddress: (format) => address('export', { format }),

  /** @type {() => Promise<T.User>} */
  me: () => get('me', { project: '' }),
  /** @type {(project: string, signal: AbortSignal) => Promise<T.Member[]>} */
  members: async (project, signal) => (await get('members', { project }, signal)).members ?? [],
  /** @type {(project: string, user: string, role: string) => Promise<unknown>} */
  setMember: (project, user, role) => call('PUT', `members/${segment(user)}`, { body: { project, role } }),
  /** @type {(signal?: AbortSignal) => Promise<T.User[]>} */
  users: async (signal) => (await get('users', { project: '' }, signal)).users ?? [],
  /** @type {(name: string, operator: boolean) => Promise<T.IssuedToken>} */
  addUser: (name, operator) => post('users', { name, operator }),
  /** @type {(name: string, change: Partial<T.User>) => Promise<unknown>} */
  setUser: (name, change) => call('PATCH', `users/${segment(name)}`, { body: change }),
  /** @type {(user: string, signal: AbortSignal) => Promise<T.Token[]>} */
  tokens: async (user, signal) => (await get('tokens', { user }, signal)).tokens ?? [],
  /** @type {(user: string, label: string, days: number) => Promise<T.IssuedToken>} */
  issueToken: (user, label, days) => post('tokens', { user, label, days }),
  /** @type {(id: string) => Promise<unknown>} */
  revokeToken: (id) => call('DELETE', `tokens/${segment(id)}`),

  /** @type {(signal?: AbortSignal) => Promise<T.Settings>} */
  settings: (signal) => get('settings', {}, signal),
  /** @type {(patch: object) => Promise<T.Settings>} */
  changeSettings: (patch) => call('PATCH', 'settings', { body: patch }),
  /** @type {(token: string) => Promise<unknown>} */
  signIn: (token) => post('sign-in', { token }),
  /** @type {() => Promise<unknown>} */
  signOut: () => post('sign-out').then(() => signOuts.dispatchEvent(new Event('out'))),
}
