// What every plot has: a grid with labels, around a drawing that stretches to any width.
// The labels are HTML, so that they keep their size.
import { h, svg } from '../dom.js'

/** The drawing is a square of this side, with its origin at the top left. */
export const SIDE = 100

/**
 * @param {object} plot
 * @param {string} plot.label what it shows, for those who cannot see it
 * @param {string[]} plot.xs labels spread evenly from left to right
 * @param {string[]} plot.ys labels spread evenly from top to bottom
 * @param {SVGElement[]} plot.marks
 */
export function frame({ label, xs, ys, marks }) {
  const grid = ys.map((_, i) => rule('grid', (SIDE * i) / (ys.length - 1)))
  return h('figure', { class: 'plot', role: 'img', 'aria-label': label },
    h('div', { class: 'ys' }, ys.map((y) => h('span', {}, y))),
    svg('svg', { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: 'none' }, grid, marks),
    h('div', { class: 'xs' }, xs.map((x) => h('span', {}, x))))
}

/**
 * @param {string} look
 * @param {number} y
 */
export function rule(look, y) {
  return svg('path', { class: look, d: `M0 ${y}H${SIDE}` })
}

/**
 * @param {string} look
 * @param {number[][]} points
 */
export function line(look, points) {
  return svg('polyline', { class: `line ${look}`, points: points.join(' ') })
}

/**
 * @param {string} look
 * @param {number[][]} points from left to right
 */
export function area(look, points) {
  return svg('polygon', { class: `area ${look}`, points: [[points[0][0], SIDE], ...points, [points[points.length - 1][0], SIDE]].join(' ') })
}

/** @param {{name: string, look: string}[]} series */
export function legend(series) {
  return h('ul', { class: 'legend' }, series.map(({ name, look }) => h('li', { class: look }, name)))
}
