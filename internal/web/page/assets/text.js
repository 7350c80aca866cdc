// The page's own words, and numbers and times, in the user's language.
import { language, locale } from './appearance.js'
import en from './locales/en.js'
import zh from './locales/zh.js'

/** @typedef {keyof typeof en} Key */

export const DAY = 86_400_000

/**
 * Translates. In a phrase, `{name}` stands for a value, and `one|many` is chosen by the value `n`.
 * @param {Key} key
 * @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const [one, many = one] = (language() === 'zh' ? zh : en)[key].split('|')
  return (values.n === 1 ? one : many).replace(/\{(\w+)\}/g, (_, name) => {
    const value = values[name]
    return typeof value === 'number' ? number(value) : value
  })
}

/**
 * Translates a name that the server sent. One that is newer than this page is shown as it is.
 * @param {string} family
 * @param {string} name
 * @param {Record<string, string | number>} [values]
 */
export function term(family, name, values) {
  const key = `${family}.${name}`
  return key in en ? t(/** @type {Key} */ (key), values) : name
}

/** Formatters are slow to make, and a list needs hundreds of results. */
const formatters = new Map()

/**
 * @template Options, Formatter
 * @param {new (locale: string, options: Options) => Formatter} Kind
 * @param {Options} options
 * @returns {Formatter}
 */
function formatter(Kind, options) {
  const key = Kind.name + locale() + JSON.stringify(options)
  if (!formatters.has(key)) formatters.set(key, new Kind(locale(), options))
  return formatters.get(key)
}

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
export function number(value, options = {}) {
  return formatter(Intl.NumberFormat, options).format(value)
}

/** @param {number} value */
export const compact = (value) => number(value, { notation: 'compact', maximumFractionDigits: 1 })

/**
 * Lists words, each in quotation marks.
 * @param {string[]} words
 */
export const inQuotes = (words) => formatter(Intl.ListFormat, {}).format(words.map((word) => `“${word}”`))

/** @param {number} share */
export const percent = (share) => number(share, { style: 'percent' })

/** @param {number} count */
export function bytes(count) {
  const power = Math.min(2, Math.max(0, Math.floor(Math.log10(count) / 3) - 1))
  const unit = ['kilobyte', 'megabyte', 'gigabyte'][power]
  return number(count / 1000 ** (power + 1), { style: 'unit', unit, maximumSignificantDigits: 3 })
}

/**
 * @param {string | number} time
 * @param {Intl.DateTimeFormatOptions} [options]
 */
export function date(time, options = { dateStyle: 'medium', timeStyle: 'short' }) {
  return formatter(Intl.DateTimeFormat, options).format(new Date(time))
}

/** @param {string | number} time */
export const day = (time) => date(time, { month: 'short', day: 'numeric' })

/**
 * Says how long ago, for up to a month, and gives the date after that.
 * @param {string} time
 */
export function ago(time) {
  const minutes = Math.round((Date.parse(time) - Date.now()) / 60_000)
  const relative = formatter(Intl.RelativeTimeFormat, /** @type {Intl.RelativeTimeFormatOptions} */ ({ numeric: 'always' }))
  if (minutes === 0) return t('justNow')
  if (Math.abs(minutes) < 60) return relative.format(minutes, 'minute')
  if (Math.abs(minutes) < 24 * 60) return relative.format(Math.round(minutes / 60), 'hour')
  if (Math.abs(minutes) < 30 * 24 * 60) return relative.format(Math.round(minutes / 24 / 60), 'day')
  return date(time, { dateStyle: 'medium' })
}
