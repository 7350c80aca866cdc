// A score as the sum and the factors that it is made of.
import { h, svg } from '../dom.js'
import { number, percent, t } from '../text.js'

/** @import { Score } from '../../types.js' */

const PARTS = /** @type {const} */ ([['words', 'first'], ['meaning', 'second'], ['context', 'third'], ['date', 'fourth']])

/** @param {number} value */
const figure = (value) => number(value, { minimumFractionDigits: 2, maximumFractionDigits: 2 })

/**
 * @param {Score} score
 * @param {number} best the total that fills the bar
 */
export function scorePlot(score, best) {
  const parts = PARTS.map(([name, look]) => ({ name, look, value: score[name] ?? 0 })).filter(({ value }) => value !== 0)
  let x = 0
  const bars = parts.map(({ look, value }) => {
    const width = Math.max(0, (value * score.prior * score.freshness) / (best || 1))
    x += width
    return svg('rect', { class: `bar ${look}`, x: x - width, width, height: 1 })
  })
  return h('div', { class: 'score' },
    svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': true }, bars),
    h('strong', { title: t('score') }, figure(score.total)),
    h('ul', { class: 'legend' },
      parts.map(({ name, look, value }) => h('li', { class: look }, `${t(`score.${name}`)} ${figure(value)}`)),
      h('li', { title: t('score.prior.hint') }, `× ${t('score.prior')} ${figure(score.prior)}`),
      h('li', {}, `× ${t('score.freshness')} ${figure(score.freshness)}`),
      h('li', { title: t('score.relevance.hint') }, `${t('score.relevance')} ${percent(score.relevance)}`)))
}
