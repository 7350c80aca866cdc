// The page has words for whatever the server can send. tsc checks that both languages have the same keys.
import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { FAULTS, REFUSALS, causeOf } from '../../internal/web/page/assets/causes.js'
import en from '../../internal/web/page/assets/locales/en.js'
import zh from '../../internal/web/page/assets/locales/zh.js'

function goSource(folder) {
  const files = globSync(join(import.meta.dirname, '../../internal', folder, '*.go')).filter(file => !file.endsWith('_test.go'))
  return files.map(file => readFileSync(file, 'utf8')).join('')
}

/** The values of a Go package's exported constants of one type. */
function constants(folder, type) {
  return [...goSource(folder).matchAll(new RegExp(`^\\t[A-Z]\\w* +${type} += "(\\w+)"`, 'gm'))].map(([, value]) => value)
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
    ['fault', 'store', 'FaultKind'],
    ['backup', 'backup', 'Reason'],
    ['skipped', 'importer', 'Reason'],
  ]) {
    const codes = constants(folder, type)
    assert.notEqual(codes.length, 0, `${folder} has no ${type}`)
    assert.deepEqual(codes.filter(code => !(`${family}.${code}` in en)), wordedApart, family)
  }
})

test('each message that the page rewords is one that the server still sends', () => {
  const source = goSource('**')
  assert.deepEqual([...REFUSALS, ...FAULTS].map(([part]) => part).filter(part => !source.includes(part)), [], 'correct these in causes.js')
})

test('no message is taken for another, and each gives its phrase every value', () => {
  for (const [part, phrase] of [...REFUSALS, ...FAULTS]) {
    const cause = causeOf(part.replace(/%\w/g, '7'))
    assert.equal(cause.phrase, phrase, part)
    for (const [, name] of en[phrase].matchAll(/\{(\w+)\}/g)) assert.ok(name in cause.values, `${phrase} lacks ${name}`)
  }
})

test('a Chinese phrase has the values of its English one', () => {
  const values = phrase => new Set(phrase.match(/\{\w+\}/g))
  for (const key of Object.keys(en)) assert.deepEqual(values(zh[key]), values(en[key]), key)
})
