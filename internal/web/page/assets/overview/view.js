// The Overview view: how the store has grown, what it costs, and its upkeep.
import { api } from '../api.js'
import { h } from '../dom.js'
import { barPlot, linePlot } from '../plots/days.js'
import { link } from '../route.js'
import { ago, compact, number, t } from '../text.js'
import { live } from '../ui/live.js'
import { card, column, notice } from '../ui/parts.js'
import { auditCard } from './audit.js'
import { backupsCard } from './backups.js'
import { modelCard } from './model.js'
import { transferCard } from './transfer.js'

/** @import { Growth } from '../../types.js' */

const DAYS = 30

/** @param {AbortSignal} signal */
export function overviewView(signal) {
  const figures = h('div', { class: 'stack' })
  live(figures, signal, async (own) => {
    const [growth, { problem }] = await Promise.all([api.growth(DAYS, own), api.status({}, own)])
    return [problem && notice('bad', 'warning', t('overview.problem', { when: ago(problem.at), message: problem.message })), totals(growth), plots(growth)]
  })
  return column(t('overview'), t('overview.hint'), figures, h('div', { class: 'cards' }, modelCard(signal), transferCard()), backupsCard(signal), auditCard(signal))
}

/** @param {Growth} growth */
function totals({ notes, turns, days }) {
  /** @type {(label: string, value: string, href: string) => HTMLElement} */
  const figure = (label, value, href) => h('a', { class: 'card', href }, h('strong', {}, value), h('span', { class: 'hint' }, label))
  return h('div', { class: 'figures' },
    figure(t('overview.notes'), number(notes), link('memories')),
    figure(t('overview.turns'), number(turns), link('memories', { level: 'turn' })),
    figure(t('overview.injectedIn', { n: DAYS }), compact(days.reduce((sum, day) => sum + day.injected_tokens, 0)), link('recalls')),
    figure(t('overview.backgroundIn', { n: DAYS }), compact(days.reduce((sum, day) => sum + day.model_tokens, 0)), link('review')))
}

/** @param {Growth} growth */
function plots({ notes, days }) {
  const dates = days.map(({ date }) => date)
  const kept = days.map((_, i) => days.slice(i + 1).reduce((total, later) => total - later.notes, notes))
  return h('div', { class: 'cards' },
    card(t('overview.growth'), t('overview.growth.hint'), linePlot(dates, { name: t('overview.notes'), look: 'first', values: kept })),
    card(t('overview.tokens'), t('overview.tokens.hint'), barPlot(dates, [
      { name: t('overview.injected'), look: 'first', values: days.map((day) => day.injected_tokens) },
      { name: t('overview.background'), look: 'second', values: days.map((day) => day.model_tokens) },
    ])))
}
