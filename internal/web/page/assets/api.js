// Every request that the page makes. Addresses are relative, so the page works under any prefix.
import { param } from './route.js'
import { t } from './text.js'

/** @import * as T from '../types.js' */
/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */

export class ApiError extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message)
    this.code = code
  }
}

/** Sends "out" when the server no longer knows the browser. */
export const signOuts = new EventTarget()

/** The folder that a host works in, which gives the current project and the files that notes cite. */
const dir = new URLSearchParams(location.search).get('dir') ?? undefined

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
    throw signal?.aborted ? error : new ApiError('unavailable', t('unreachable'))
  })
  if (response.ok) return response.json()
  // A proxy's error page is not in the API's shape.
  const { error } = await response.json().catch(() => ({}))
  if (response.status === 401) signOuts.dispatchEvent(new Event('out'))
  throw new ApiError(error?.code ?? 'unavailable', error?.message ?? `${t('unreachable')} (HTTP ${response.status})`)
}

/** @type {(path: string, query: Query, signal?: AbortSignal) => Promise<any>} */
const get = (path, query, signal) => call('GET', path, { query, signal })

/** @type {(path: string, body?: object, query?: Query, signal?: AbortSignal) => Promise<any>} */
const post = (path, body = {}, query, signal) => call('POST', path, { body, query, signal })

const segment = encodeURIComponent

export const api = {
  /** @type {(filter: T.Filter & {pinned: boolean, offset: number, limit: number}, signal: AbortSignal) => Promise<{entries: T.Entry[], total: number}>} */
  list: (filter, signal) => get('memories', { ...filter }, signal),
  /** @type {(text: string, filter: T.Filter & {pinned: boolean, limit: number}, signal: AbortSignal) => Promise<T.Entry[]>} */
  find: async (text, filter, signal) => (await get('find', { text, ...filter }, signal)).entries,
  /** @type {(query: string, filter: T.Filter & {limit: number}, signal: AbortSignal) => Promise<T.Entry[]>} */
  recall: async (query, filter, signal) => (await post('recall', { query, ...filter, peek: true }, {}, signal)).entries,
  /** @type {(id: string, signal: AbortSignal) => Promise<T.Detail>} */
  show: (id, signal) => get(`memories/${segment(id)}`, {}, signal),
  /** @type {(id: string, signal: AbortSignal) => Promise<T.Entry[]>} */
  history: async (id, signal) => (await get(`memories/${segment(id)}/history`, {}, signal)).entries,
  /** @type {(signal: AbortSignal) => Promise<{tag: string, count: number}[]>} */
  tags: async (signal) => (await get('tags', scope(), signal)).tags,

  /** @type {(draft: T.Draft, project: string) => Promise<T.Remembered>} */
  remember: (draft, project) => post('memories', { ...draft, global: project === 'global' }, { project }),
  /** @type {(ids: string[], patch: T.Draft & {verdict?: string, status?: string}) => Promise<{redacted?: string[]}>} */
  update: (ids, patch) => call('PATCH', 'memories', { body: { ids, ...patch } }),
  /** @type {(ids: string[], to: string) => Promise<unknown>} */
  move: (ids, to) => post('memories/move', { ids, to }, { project: '' }),
  /** @type {(ids: string[]) => Promise<unknown>} */
  forget: (ids) => post('memories/forget', { ids }),
  /** @type {(ids: string[]) => Promise<unknown>} */
  restore: (ids) => post('memories/restore', { ids }),
  /** @type {(ids: string[]) => Promise<unknown>} */
  reinstate: (ids) => post('memories/reinstate', { ids }),
  /** @type {(ids: string[], dryRun: boolean) => Promise<T.Erased>} */
  erase: (ids, dryRun) => post('memories/erase', { ids, dry_run: dryRun }),

  /** @type {(limit: number, signal: AbortSignal) => Promise<T.Session[]>} */
  sessions: async (limit, signal) => (await get('sessions', { ...scope(), limit }, signal)).sessions,
  /** @type {(session: string, on: boolean) => Promise<T.Switched>} */
  switchSession: (session, on) => call('PUT', `sessions/${segment(session)}/switch`, { body: { on } }),
  /** @type {(session: string, offset: number, limit: number, signal: AbortSignal) => Promise<{records: T.RecallRecord[], memories: Record<string, T.Entry>}>} */
  records: (session, offset, limit, signal) => get('records', { ...scope(), session, offset, limit }, signal),
  /** @type {(prompt: string, project: string, session: string, signal: AbortSignal) => Promise<{record?: T.RecallRecord, entries: T.Entry[]}>} */
  peek: (prompt, project, session, signal) => post('context', { prompt, peek: true }, { project, session }, signal),

  /** @type {(signal: AbortSignal) => Promise<T.Review>} */
  review: (signal) => get('review', scope(), signal),
  /** @type {(ids: string[], approve: boolean) => Promise<unknown>} */
  decide: (ids, approve) => post('review/decide', { ids, approve }),
  /** @type {(choice: {keep: string, other: string, both?: boolean}) => Promise<unknown>} */
  settle: (choice) => post('review/settle', choice),
  /** @type {(limit: number, signal: AbortSignal) => Promise<T.Reports>} */
  reports: (limit, signal) => get('dreams', { ...scope(), limit }, signal),
  /** @type {(id: string) => Promise<T.Reports>} */
  undoReport: (id) => post(`dreams/${segment(id)}/undo`),

  /** @type {() => Promise<T.Project[]>} */
  projects: async () => (await get('projects', { project: '' })).projects ?? [],
  /** @type {(query: {project?: string, session?: string}, signal?: AbortSignal) => Promise<T.Status>} */
  status: (query, signal) => get('status', query, signal),
  /** @type {(days: number, signal: AbortSignal) => Promise<T.Growth>} */
  growth: (days, signal) => get('growth', { ...scope(), days }, signal),
  /** @type {(offset: number, limit: number, signal: AbortSignal) => Promise<{entries: T.AuditEntry[], total: number}>} */
  audit: (offset, limit, signal) => get('audit', { ...scope(), offset, limit }, signal),
  /** @type {() => Promise<T.Verified>} */
  verify: () => post('audit/verify'),
  /** @type {(signal: AbortSignal) => Promise<T.Backup[]>} */
  backups: async (signal) => (await get('backups', {}, signal)).backups ?? [],
  /** @type {() => Promise<T.Backup>} */
  backUp: () => post('backups'),
  /** @type {() => Promise<unknown>} */
  pullModel: () => post('model/pull'),
  /** @type {(file: File, dryRun: boolean) => Promise<T.ImportReport>} */
  upload: (file, dryRun) => post('import', file, { name: file.name, dry_run: dryRun }),
  /** @type {(format: 'jsonl' | 'markdown') => string} */
  exportAddress: (format) => address('export', { format }),

  /** @type {(signal: AbortSignal) => Promise<T.Settings>} */
  settings: (signal) => get('settings', {}, signal),
  /** @type {(patch: object) => Promise<T.Settings>} */
  changeSettings: (patch) => call('PATCH', 'settings', { body: patch }),
  /** @type {(token: string) => Promise<unknown>} */
  signIn: (token) => post('sign-in', { token }),
  /** @type {() => Promise<unknown>} */
  signOut: () => post('sign-out').then(() => signOuts.dispatchEvent(new Event('out'))),
}
