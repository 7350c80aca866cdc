// Plots of figures by day.
import { h, svg } from '../dom.js'
import { compact, day, number } from '../text.js'
import { SIDE, area, frame, legend, line } from './frame.js'

/** @typedef {{name: string, look: string, values: number[]}} Series */

/**
 * One line through the days.
 * @param {string[]} days as YYYY-MM-DD, oldest first
 * @param {Series} series
 */
export function linePlot(days, series) {
  const top = ceiling(Math.max(...series.values))
  const points = series.values.map((value, i) => [(SIDE * (i + 0.5)) / days.length, SIDE * (1 - value / top)])
  return plot(days, [series], top, [area(series.look, points), line(series.look, points)])
}

/**
 * A stack of bars for each day.
 * @param {string[]} days as YYYY-MM-DD, oldest first
 * @param {Series[]} series
 */
export function barPlot(days, series) {
  const top = ceiling(Math.max(...days.map((_, i) => series.reduce((sum, { values }) => sum + values[i], 0))))
  const width = SIDE / days.length
  return plot(days, series, top, days.flatMap((_, i) => {
    let y = SIDE
    return series.map(({ look, values }) => {
      const height = (SIDE * values[i]) / top
      y -= height
      return svg('rect', { class: `bar ${look}`, x: width * (i + 0.15), width: width * 0.7, y, height })
    })
  }))
}

/**
 * @param {string[]} days
 * @param {Series[]} series
 * @param {number} top
 * @param {SVGElement[]} marks
 */
function plot(days, series, top, marks) {
  const last = days.length - 1
  const width = SIDE / days.length
  /** @param {number} i */
  const name = (i) => day(`${days[i]}T12:00`)
  /** @param {number} i */
  const reading = (i) => [name(i), ...series.map((one) => `${one.name} ${number(one.values[i])}`)].join(' · ')
  const readout = h('span', { class: 'readout' }, reading(last))
  const targets = days.map((_, i) => svg('rect', {
    class: 'target', x: width * i, width, height: SIDE,
    pointerenter: () => readout.replaceChildren(reading(i)),
    pointerleave: () => readout.replaceChildren(reading(last)),
  }))
  return [
    frame({ label: reading(last), xs: [0, Math.round(last / 2), last].map(name), ys: [top, top / 2, 0].map(compact), marks: [...marks, ...targets] }),
    h('div', { class: 'caption' }, series.length > 1 && legend(series), readout),
  ]
}

/**
 * A round number at or above the value, whose half is whole too.
 * @param {number} value
 */
function ceiling(value) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(value)))
  return power * ([2, 3, 4, 6, 8].find((step) => step * power >= value && (step * power) % 2 === 0) ?? 10)
}
