// The Settings view: a user's preferences, each saved as soon as it is changed.
import { api } from '../api.js'
import { choose, embedded, language, theme } from '../appearance.js'
import { h } from '../dom.js'
import { discardDrafts } from '../memories/drafts.js'
import { me } from '../team/rights.js'
import { t, term } from '../text.js'
import { button, select } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { card, column, notice } from '../ui/parts.js'
import { reportError, say } from '../ui/toast.js'
import { controlFor } from './controls.js'

/** @import { Settings } from '../../types.js' */

/** The keys in each card. */
const GROUPS = /** @type {const} */ ({
  sessions: ['enabled', 'startOff', 'timeZone'],
  recall: ['hitTopK', 'hitTokens', 'injectLimit', 'openingTokens', 'midTurn', 'recallLimit', 'halfLifeDays'],
  learning: ['selectTurns', 'reflect', 'reflectTurns', 'dailyTokens', 'modelContext'],
  dreams: ['dream.enabled', 'dream.windowStart', 'dream.windowEnd', 'dream.timeZone', 'dream.idleMinutes', 'dream.checkMinutes', 'dream.liveHours'],
})

/**
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
export function settingsView(signal, redraw) {
  const stored = h('div', { class: 'stack' })
  live(stored, signal, async (own) => {
    const shown = await api.settings(own)
    return [
      !shown.editable && notice('info', 'lock', t('settings.readOnly')),
      ...Object.entries(GROUPS).map(([group, keys]) => rowsCard(term('settings', group), keys.map((key) => setting(key, shown)))),
      shown.path && h('p', { class: 'hint said' }, t('settings.file', { path: shown.path })),
      !embedded && h('div', { class: 'actions' }, button(t('signOut'), signOut, { icon: 'lock' }), me.name && h('span', { class: 'hint' }, t('signedIn', { user: me.name }))),
    ]
  })
  const view = column(t('settings'), t('settings.hint'), !embedded && appearance(redraw), stored)
  view.classList.add('settings')
  return view
}

function signOut() {
  discardDrafts()
  return api.signOut()
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
function rowsCard(title, rows) {
  return card(title, '', h('ul', { class: 'items' }, rows))
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {HTMLElement} control
 */
function row(label, hint, control) {
  return h('li', {}, h('label', { class: 'setting' }, h('span', {}, label, hint && h('span', { class: 'hint' }, hint)), control))
}

/**
 * @param {string} key
 * @param {Settings} shown
 */
function setting(key, { settings, editable, overridden }) {
  const path = key.split('.')
  /** @type {any} */
  let saved = path.reduce((inside, name) => inside[name], settings)
  const { control, read, show } = controlFor(key, saved)
  control.disabled = !editable
  control.dataset.key = key
  control.addEventListener('change', async () => {
    try {
      const value = read()
      await api.changeSettings(path.reduceRight((/** @type {any} */ inner, name) => ({ [name]: inner }), value))
      saved = value
      say(t('settings.saved'))
    } catch (error) {
      show(saved)
      reportError(error)
    }
  })
  return row(term('setting', key), overridden.includes(key) ? t('settings.overridden') : term('setting', `${key}.hint`), control)
}

/** @param {() => void} redraw */
function appearance(redraw) {
  /** @type {(aspect: 'theme' | 'lang', options: string[][], value: string) => HTMLElement} */
  const picker = (aspect, options, value) => select(options, value, {
    'data-key': aspect,
    change: (event) => {
      choose(aspect, event.target.value)
      if (aspect === 'lang') redraw()
    },
  })
  return rowsCard(t('settings.appearance'), [
    row(t('settings.theme'), '', picker('theme', ['system', 'light', 'dark'].map((name) => [name, term('theme', name)]), theme())),
    row(t('settings.language'), '', picker('lang', [['en', 'English'], ['zh', '中文']], language())),
  ])
}
