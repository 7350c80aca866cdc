// A real, disposable PostgreSQL, reached through a socket in its own folder.
import { execFile } from 'node:child_process'
import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

/** PostgreSQL refuses to run as root. */
const NOBODY = 65534

export async function postgres() {
  const dir = mkdtempSync(join(tmpdir(), 'bowhead-postgres-'))
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {}
  if (user.uid) chownSync(dir, user.uid, user.gid)
  const env = { PATH: [process.env.PATH, ...globSync('/usr/lib/postgresql/*/bin')].join(':'), PGDATA: join(dir, 'data'), PGHOST: dir, PGUSER: 'bowhead' }
  const run = (program, ...args) => promisify(execFile)(program, args, { cwd: dir, env, ...user })
  await run('initdb', '--username=bowhead', '--encoding=UTF8', '--no-locale', '--no-sync')
  await run('pg_ctl', 'start', '--wait', '--log', join(dir, 'log'), '-o', `-k ${dir} -c listen_addresses= -c fsync=off`)
  let databases = 0
  return {
    /** Creates an empty database, and returns its URL. */
    async database() {
      const name = `store${++databases}`
      await run('createdb', name)
      return `postgres://bowhead@/${name}?host=${dir}`
    },
    async close() {
      await run('pg_ctl', 'stop', '--mode=immediate')
      rmSync(dir, { recursive: true, force: true })
    },
  }
}
