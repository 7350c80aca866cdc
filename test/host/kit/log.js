// @ts-nocheck
// Reads the logs in which DSH stores its sessions.
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'

/** A log's content. DSH appends a zstd frame for each write, and Node decodes only one at a time. */
export function decompress(rest) {
  const parts = []
  while (rest.length > 0) {
    const { buffer, engine } = zstdDecompressSync(rest, { info: true })
    parts.push(buffer)
    rest = rest.subarray(engine.bytesWritten)
  }
  return Buffer.concat(parts)
}

/** The events that DSH has written so far, from the session's log of the newest format. */
export function storedEvents(dshHome, session) {
  const file = globSync(`sessions/*/${session}/session*.jsonl.zstd`, { cwd: dshHome }).sort().at(-1)
  if (!file) return []
  // What follows the last line break is still being written.
  const lines = decompress(readFileSync(join(dshHome, file))).toString().split('\n').slice(0, -1)
  return lines.map(line => JSON.parse(line)).filter(event => 'seq' in event)
}
