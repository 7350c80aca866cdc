// The control for each kind of setting.
import { h } from '../dom.js'
import { t, term } from '../text.js'
import { select, toggle } from '../ui/controls.js'

/**
 * @typedef {object} Control
 * @property {HTMLInputElement | HTMLSelectElement} control
 * @property {() => boolean | number | string} read throws if the server would refuse the value
 * @property {(value: any) => unknown} show
 */

/**
 * The least and the most that the server accepts.
 * @type {Record<string, [number, number]>}
 */
const RANGES = {
  hitTopK: [0, 10], hitTokens: [200, 50_000], injectLimit: [0, 30], openingTokens: [200, 50_000], recallLimit: [1, 50], halfLifeDays: [0, 36_500],
  selectTurns: [0, 1000], reflectTurns: [1, 1000], dailyTokens: [0, 1e9],
  'dream.windowStart': [0, 24], 'dream.windowEnd': [0, 24], 'dream.idleMinutes': [0, 10_080], 'dream.checkMinutes': [1, 1440], 'dream.liveHours': [0, 87_600],
}

/** `modelContext` is 0, or this or more. */
const LEAST_CONTEXT = 2000

/**
 * @param {string} key
 * @param {boolean | number | string} value
 * @returns {Control}
 */
export function controlFor(key, value) {
  if (typeof value === 'number') return numberControl(key, value)
  if (typeof value === 'string') return zoneControl(key, value)
  const control = toggle({ checked: value })
  return { control, read: () => control.checked, show: (on) => (control.checked = on) }
}

/**
 * @param {string} key
 * @param {number} value
 * @returns {Control}
 */
function numberControl(key, value) {
  const [min, max] = RANGES[key] ?? [0]
  const step = key === 'halfLifeDays' ? 'any' : 1
  const control = h('input', { type: 'number', min, max, step, value, required: true })
  const setting = term('setting', key)
  function read() {
    const typed = control.valueAsNumber
    if (key === 'modelContext' && typed !== 0 && !(Number.isSafeInteger(typed) && typed >= LEAST_CONTEXT)) {
      throw new Error(t('settings.zeroOrFrom', { setting, min: LEAST_CONTEXT }))
    }
    if (!control.validity.valid) throw new Error(t(step === 1 ? 'settings.wholeRange' : 'settings.range', { setting, min, max }))
    return typed
  }
  return { control, read, show: (saved) => (control.value = saved) }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {Control}
 */
function zoneControl(key, value) {
  // The file may have a name that this browser does not list.
  const zones = [...new Set([...Intl.supportedValuesOf('timeZone'), 'UTC', value])].filter(Boolean).sort()
  const control = select([['', term('setting', `${key}.unset`)], ...zones.map((zone) => [zone, zone])], value, { class: 'zone' })
  return { control, read: () => control.value, show: (saved) => (control.value = saved) }
}
