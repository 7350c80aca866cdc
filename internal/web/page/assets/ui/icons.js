// Line icons on a grid of 20 by 20.
import { svg } from '../dom.js'

const paths = {
  memories: 'M10 2.5 17.5 6.5 10 10.5 2.5 6.5ZM2.5 10 10 14 17.5 10M2.5 13.5 10 17.5 17.5 13.5',
  sessions: 'M4.5 3v14M4.5 6.5h.1M8.5 5h8M8.5 8h5M8.5 12.5h8M8.5 15.5h5M3 5h3M3 12.5h3',
  branch: 'M6 3v10M6 13a2 2 0 1 0 0 4 2 2 0 0 0 0-4ZM14 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4ZM14 8c0 3.5-8 1.5-8 5',
  recalls: 'M4.5 3.5h11a2 2 0 0 1 2 2v6.5a2 2 0 0 1-2 2H9l-3.5 3v-3h-1a2 2 0 0 1-2-2V5.5a2 2 0 0 1 2-2ZM6.5 7.2h7M6.5 10.2h4',
  review: 'M2.5 11 5 4h10l2.5 7v4a1.5 1.5 0 0 1-1.5 1.5H4A1.5 1.5 0 0 1 2.5 15ZM2.5 11H7l1 2h4l1-2h4.5',
  overview: 'M3 3v14h14M7 13.5V10M11 13.5V6M15 13.5V8.5',
  settings: 'M3 6h7M14 6h3M3 14h3M10 14h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4ZM8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4Z',
  search: 'M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11ZM13 13l4 4',
  add: 'M10 4v12M4 10h12',
  close: 'M5 5l10 10M15 5 5 15',
  back: 'M12 4.5 6.5 10l5.5 5.5',
  check: 'M4 10.5 8 14.5 16 6',
  edit: 'M3.5 16.5 4.2 13 13.5 3.7l2.8 2.8L7 15.8ZM11.7 5.5l2.8 2.8',
  pin: 'M7 3h6M8 3v5l-3 4h10l-3-4V3M10 12v5.5',
  unpin: 'M7 3h6M12 3v5l3 4h-3M8 8l-3 4h5v5.5M3 3l14 14',
  team: 'M7.5 3.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM2 16.5c.4-2.8 2.5-4.3 5.5-4.3s5.1 1.5 5.5 4.3M13 3.8a3 3 0 0 1 0 5.4M15 12.6c1.7.7 2.7 2 3 3.9',
  trash: 'M3.5 5.5h13M8 5.5V3h4v2.5M5 5.5 5.8 17h8.4L15 5.5M8.5 9v4.5M11.5 9v4.5',
  erase: 'M7.5 16.5 3 12l8.5-8.5L17 9l-7.5 7.5ZM7 8l5.5 5.5M9.5 16.5H17',
  undo: 'M7 3.5 3.5 7 7 10.5M3.5 7H12a4.5 4.5 0 0 1 0 9H7',
  archive: 'M2.5 4h15v3.5h-15ZM4 7.5v9h12v-9M8 11h4',
  warning: 'M10 3 18 16.5H2ZM10 8.2v3.6M10 14.1v.1',
  conflict: 'M3 6.5h13M13 3.5l3 3-3 3M17 13.5H4M7 10.5l-3 3 3 3',
  file: 'M5 2.5h6.5l4 4v11H5ZM11.5 2.5v4h4',
  clock: 'M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15ZM10 6v4.3l2.7 1.7',
  compaction: 'M3 10h14M7 3.5l3 3 3-3M7 16.5l3-3 3 3',
  shield: 'M10 2.5 16.5 5v5c0 3.5-2.5 6-6.5 7.5C6 16 3.5 13.5 3.5 10V5ZM7.2 10l2 2 3.6-4',
  download: 'M10 3v10M6 9l4 4 4-4M3.5 16.5h13',
  upload: 'M10 13V3M6 7l4-4 4 4M3.5 16.5h13',
  moon: 'M16.5 11.7A7 7 0 1 1 8.3 3.5a5.8 5.8 0 0 0 8.2 8.2Z',
  keyboard: 'M2.5 5h15v10h-15ZM5.5 8.2h.1M8.5 8.2h.1M11.5 8.2h.1M14.5 8.2h.1M6.5 12h7',
  lock: 'M4.5 9h11v8h-11ZM7 9V6a3 3 0 0 1 6 0v3',
}

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 20 20', 'aria-hidden': true }, svg('path', { d: paths[name] }))
}
