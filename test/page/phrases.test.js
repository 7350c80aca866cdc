// The page has words for whatever the server can send. tsc checks that both languages have the same keys.
import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import en from '../../internal/web/page/assets/locales/en.js'
import zh from '../../internal/web/page/assets/locales/zh.js'

/** The values of a Go package's exported constants of one type. */
function constants(folder, type) {
  const source = globSync(join(import.meta.dirname, '../../internal', folder, '*.go')).map(file => readFileSync(file, 'utf8')).join('')
  return [...source.matchAll(new RegExp(`^\\t[A-Z]\\w* +${type} += "(\\w+)"`, 'gm'))].map(([, value]) => value)
}

test('every code of the server has a phrase', () => {
  for (const [family, folder, type, ...wordedApart] of [
    ['reason', 'memory', 'Reason'],
    ['missed', 'memory', 'Miss', 'weak'],
    ['record', 'memory', 'RecordKind'],
    ['level', 'memory', 'Level'],
    ['status', 'memory', 'Status'],
    ['writer', 'memory', 'Writer'],
    ['by', 'memory', 'Writer'],
    ['action', 'store', 'Action'],
    ['change', 'memory', 'ChangeAction'],
    ['error', 'memory', 'Code'],
    ['backup', 'backup', 'Reason'],
    ['skipped', 'importer', 'Reason'],
  ]) {
    const codes = constants(folder, type)
    assert.notEqual(codes.length, 0, `${folder} has no ${type}`)
    assert.deepEqual(codes.filter(code => !(`${family}.${code}` in en)), wordedApart, family)
  }
})

test('a Chinese phrase has the values of its English one', () => {
  const values = phrase => new Set(phrase.match(/\{\w+\}/g))
  for (const key of Object.keys(en)) assert.deepEqual(values(zh[key]), values(en[key]), key)
})
