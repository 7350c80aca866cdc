// Lets a test that is written in English look for the page's words in either language.
import assert from 'node:assert/strict'
import en from '../../../internal/web/page/assets/locales/en.js'
import zh from '../../../internal/web/page/assets/locales/zh.js'

export const LANGUAGES = ['en', 'zh']

/**
 * Returns `t(english, values)`, which takes an English phrase of the page, or a part that only one phrase has.
 * In English it gives that back, and in Chinese the whole phrase. A `{name}` with no value makes it a pattern.
 */
export function wordsIn(lang) {
  return (english, values = {}) => {
    const translated = chineseFor(english)
    const parts = (lang === 'zh' ? translated : english).split(/\{(\w+)\}/).map((part, i) => (i % 2 ? values[part] : part))
    return parts.includes(undefined) ? new RegExp(parts.map(part => (part === undefined ? '.+' : RegExp.escape(String(part)))).join('')) : parts.join('')
  }
}

function chineseFor(english) {
  const whole = Object.keys(en).filter(key => en[key].split('|').includes(english))
  const keys = whole.length > 0 ? whole : Object.keys(en).filter(key => en[key].includes(english))
  const phrases = [...new Set(keys.map(key => zh[key]))]
  assert.equal(phrases.length, 1, `"${english}" must be in one phrase, and is in these: ${keys}`)
  return phrases[0]
}
