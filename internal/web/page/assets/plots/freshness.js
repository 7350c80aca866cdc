// A note's freshness: as a ring in lists, and as a curve from its last use into the future.
import { h, svg } from '../dom.js'
import { DAY, date, day, percent, t } from '../text.js'
import { SIDE, area, frame, line, rule } from './frame.js'

/** @import { Entry } from '../../types.js' */

/** The engine's memory.FadedBelow: two half-lives. */
const FADED_BELOW = 0.25

/** @param {Entry} entry */
export function fades(entry) {
  return !entry.pinned && !['soul', 'user', 'rules', 'turn'].includes(entry.level)
}

/** @param {number} freshness */
export function freshnessRing(freshness) {
  const ring = { cx: 8, cy: 8, r: 6, pathLength: 1 }
  return h('span', { class: `ring ${freshness < FADED_BELOW ? 'faded' : ''}`, title: t('freshness') },
    svg('svg', { viewBox: '0 0 16 16', role: 'img', 'aria-label': t('freshness') },
      svg('circle', ring), svg('circle', { ...ring, class: 'share', 'stroke-dasharray': `${freshness} 1` })),
    percent(freshness))
}

/**
 * @param {Entry} entry
 * @param {number} halfLifeDays
 */
export function freshnessPlot(entry, halfLifeDays) {
  const used = Date.parse(entry.used_at)
  const halfLife = halfLifeDays * DAY
  // Time is counted in half-lives and read off the freshness, so the plot follows the server's clock.
  const now = -Math.log2(Math.max(entry.freshness, Number.MIN_VALUE))
  const span = Math.max(3, now * 1.2)
  /** @param {number} time */
  const point = (time) => [(SIDE * time) / span, SIDE * (1 - 2 ** -time)]
  /** @type {(from: number, to: number) => number[][]} */
  const curve = (from, to) => Array.from({ length: 41 }, (_, i) => point(from + ((to - from) * i) / 40))

  const fadesOn = date(used - Math.log2(FADED_BELOW) * halfLife, { dateStyle: 'medium' })
  const summary = t(entry.freshness < FADED_BELOW ? 'freshness.faded' : 'freshness.fades', { share: percent(entry.freshness), date: fadesOn })
  return [
    frame({
      label: summary,
      xs: [0, span / 2, span].map((time) => day(used + time * halfLife)),
      ys: [1, 0.5, 0].map(percent),
      marks: [
        rule('threshold', SIDE * (1 - FADED_BELOW)), area('first', curve(0, span)), line('first', curve(0, now)),
        line('first ahead', curve(now, span)), line('first dot', [point(now), point(now)]),
      ],
    }),
    h('p', { class: 'hint' }, summary),
  ]
}
