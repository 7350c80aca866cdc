// A project's folder, and the API as seen from it: to arrange what a flow needs, and to check what it did.
import assert from 'node:assert/strict'
import { mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'

export class Project {
  /** `server` has the `base` address of the page, a `root` folder to work in and, if one is needed, a `token` or a `cookie`. */
  constructor(server, name = 'shop') {
    this.server = server
    this.name = name
    this.dir = join(mkdtempSync(join(server.root, 'work-')), name)
    mkdirSync(this.dir)
  }

  async call(method, path, body, headers = {}) {
    const url = new URL(`api/v1/${path}`, this.server.base)
    // A user of a team's server names a place, and no folder.
    if (this.server.token?.startsWith('bwh_')) headers['Bowhead-Caller'] ??= this.#caller({ session: url.searchParams.get('session') })
    else url.searchParams.set('dir', this.dir)
    if (this.server.token) headers.Authorization = `Bearer ${this.server.token}`
    if (this.server.cookie) headers.Cookie = this.server.cookie
    const response = await fetch(url, { method, headers: { 'Content-Type': 'application/json', ...headers }, body: body && JSON.stringify(body) })
    assert.ok(response.ok, `${method} ${path}: ${await response.clone().text()}`)
    return response.json()
  }

  #caller = fields => encodeURIComponent(JSON.stringify({ place: { name: this.name, marks: [`name:${this.dir}`] }, ...fields }))

  get = path => this.call('GET', path)
  post = (path, body = {}) => this.call('POST', path, body)
  remember = async (content, fields) => (await this.post('memories', { content, ...fields })).id
  show = id => this.get(`memories/${id}`)
  import = memories => this.post('import/batch', { memories })

  /** Captures turns of the user and the assistant, one after the other. */
  say(session, ...texts) {
    return this.post(`capture?session=${session}`, { turns: texts.map((text, i) => ({ speaker: i % 2 ? 'assistant' : 'user', text })), end: {} })
  }

  /** Captures one exchange with what the agent did in it, as a host does. */
  async work(session, { asks, answers = 'Done.', calls = [], branch, at, title, agent = 'dsh' }) {
    const turns = [{ speaker: 'user', text: asks, branch, at }, { speaker: 'assistant', text: answers, calls, branch, at }]
    const { project } = await this.get('status')
    const headers = project.id ? { 'Bowhead-Caller': encodeURIComponent(JSON.stringify({ project: project.id, session, agent })) } : {}
    return this.call('POST', `capture?session=${encodeURIComponent(session)}`, { turns, title, end: {} }, headers)
  }

  prompt = (session, prompt, fields) => this.post(`context?session=${session}`, { prompt, ...fields })

  /** Saves a note as an agent whose conversation Bowhead sees. */
  async agentSaves(session, content, fields) {
    const caller = { writer: 'agent', witnessed: true, session, project: (await this.get('status')).project.id }
    return (await this.call('POST', 'memories', { content, ...fields }, { 'Bowhead-Caller': encodeURIComponent(JSON.stringify(caller)) })).id
  }

  /** Runs a session's dream, with `reply` standing in for the model. It is given the notes in the prompt. */
  async dream(session, reply) {
    await this.post('dreams', { session })
    for (let work; ({ work } = await this.post(`jobs/claim?session=${session}`), work);) {
      const answer = work.kind === 'dream' ? reply(JSON.parse(work.prompt.split('\n')[0]).remembered ?? []) : { notes: [] }
      await this.post(`jobs/finish?session=${session}`, { id: work.id, reply: JSON.stringify(answer), tokens: 1840 })
    }
  }
}

export const daysAgo = days => new Date(Date.now() - days * 86_400_000).toISOString()
