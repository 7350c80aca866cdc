// The Overview view: how the store has grown, what it costs, and its upkeep.
import { api, scope } from '../api.js'
import { h } from '../dom.js'
import { inOwnWords } from '../errors.js'
import { barPlot, linePlot } from '../plots/days.js'
import { link } from '../route.js'
import { me } from '../team/rights.js'
import { ago, compact, number, t, term } from '../text.js'
import { live } from '../ui/live.js'
import { card, column, notice } from '../ui/parts.js'
import { auditCard } from './audit.js'
import { backupsCard } from './backups.js'
import { modelCard } from './model.js'
import { transferCard } from './transfer.js'

/** @import { Growth } from '../../types.js' */

const DAYS = 30

/** The kinds of recall record, each with its colour. */
const MOMENTS = { opening: 'first', hits: 'second', read: 'third', failure: 'sixth', compaction: 'fourth' }

/** @param {AbortSignal} signal */
export function overviewView(signal) {
  const figures = h('div', { class: 'stack' })
  live(figures, signal, async (own) => {
    const [growth, { problem, over_limit }, notes, turns, toolTokens] = await Promise.all([
      api.growth(DAYS, own), api.status({}, own), listed([], own), listed(['turn'], own), api.toolTokens(own),
    ])
    return [
      problem && notice('bad', 'warning', [t('overview.problem', { when: ago(problem.at) }), ' ', inOwnWords(problem.message)]),
      over_limit && notice('warn', 'warning', t('overview.overLimit', { n: over_limit })),
      totals({ ...growth, notes, turns }),
      shownPlot(growth, toolTokens),
      plots(growth),
    ]
  })
  return column(t('overview'), t('overview.hint'), figures, modelCard(signal), transferCard(), me.operator && backupsCard(signal), auditCard(signal))
}

/**
 * Counts what the list behind a figure holds.
 * @param {string[]} levels none for all notes
 * @param {AbortSignal} signal
 */
async function listed(levels, signal) {
  return (await api.list({ ...scope(), levels, statuses: ['active'], tag: '', pinned: false, offset: 0, limit: 1 }, signal)).total
}

/** @param {Growth} growth */
function totals({ notes, turns, days }) {
  /** @type {(label: string, value: string, href: string) => HTMLElement} */
  const figure = (label, value, href) => h('a', { class: 'card', href }, h('strong', {}, value), h('span', { class: 'hint' }, label))
  return h('div', { class: 'figures' },
    figure(t('overview.notes'), number(notes), link('memories')),
    figure(t('overview.turns'), number(turns), link('memories', { level: 'turn' })),
    figure(t('overview.injectedIn', { n: DAYS }), compact(days.reduce((sum, day) => sum + day.injected_tokens + day.tool_tokens, 0)), link('recalls')),
    figure(t('overview.backgroundIn', { n: DAYS }), compact(days.reduce((sum, day) => sum + day.model_tokens, 0)), link('review')))
}

/**
 * @param {Growth} growth
 * @param {number} toolTokens
 */
function shownPlot({ days }, toolTokens) {
  const series = Object.entries(MOMENTS).map(([kind, look]) => ({ name: term('record', kind), look, values: days.map((day) => day.injected_by_kind?.[kind] ?? 0) }))
  return card(t('overview.tokens'), t('overview.tokens.hint', { n: toolTokens }),
    barPlot(days.map(({ date }) => date), [...series, { name: t('overview.tools'), look: 'seventh', values: days.map((day) => day.tool_tokens) }]))
}

/** @param {Growth} growth */
function plots({ notes, days }) {
  const dates = days.map(({ date }) => date)
  const kept = days.map((_, i) => days.slice(i + 1).reduce((total, later) => total - later.notes, notes))
  return h('div', { class: 'cards' },
    card(t('overview.growth'), t('overview.growth.hint'), linePlot(dates, { name: t('overview.notes'), look: 'first', values: kept })),
    card(t('overview.background'), t('overview.background.hint'), barPlot(dates, [{ name: t('overview.background'), look: 'second', values: days.map((day) => day.model_tokens) }])))
}
