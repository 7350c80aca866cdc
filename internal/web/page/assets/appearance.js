// The theme and the language: what the host asks for in the URL, else what was chosen here, else the browser's.

const asked = new URLSearchParams(location.search)

/** The longest that browsers allow: 400 days. */
const COOKIE_SECONDS = 400 * 86_400

/** Whether a host shows the page in a frame, and so supplies the name, the theme and the language. */
export const embedded = asked.has('embed') || window.parent !== window

/** @typedef {'theme' | 'lang'} Aspect */

/** @param {Aspect} aspect */
function chosen(aspect) {
  try {
    return asked.get(aspect) ?? document.cookie.match(`(?:^|; )bowhead\\.${aspect}=(\\w+)`)?.[1]
  } catch {
    // Browsers can deny storage to a frame.
    return null
  }
}

export function theme() {
  const name = chosen('theme')
  return name === 'light' || name === 'dark' ? name : 'system'
}

export function language() {
  return /^zh/i.test(chosen('lang') ?? navigator.language) ? 'zh' : 'en'
}

/** The locale of dates and numbers: the browser's own, if it is one of the page's language. */
export function locale() {
  return navigator.languages.find((tag) => tag.split('-')[0] === language()) ?? language()
}

/**
 * @param {Aspect} aspect
 * @param {string} value
 */
export function choose(aspect, value) {
  asked.set(aspect, value)
  try {
    // Unlike local storage, a cookie is shared by a host's ports, and `bowhead ui` takes a new one each time.
    document.cookie = `bowhead.${aspect}=${value}; path=/; max-age=${COOKIE_SECONDS}; samesite=strict`
  } catch {
    // The choice then lasts until the page is closed.
  }
  applyAppearance()
}

export function applyAppearance() {
  document.documentElement.dataset.theme = theme()
  document.documentElement.lang = language() === 'zh' ? 'zh-Hans' : 'en'
}
