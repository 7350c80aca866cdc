// The address after "#": a view's name and its parameters, so that any state can be reloaded or linked to.

/** @typedef {Record<string, string | undefined>} Params */

function parse(hash = location.hash) {
  const { pathname, searchParams } = new URL(`page:/${hash.replace(/^#\/*/, '')}`)
  return { view: pathname.slice(1), params: searchParams }
}

export const currentView = () => parse().view

/** @param {string} name */
export const param = (name) => parse().params.get(name) ?? ''

/**
 * The address of a view in the project that is selected now.
 * @param {string} view
 * @param {Params} [params]
 */
export function link(view, params = {}) {
  const given = Object.entries({ project: param('project'), ...params }).filter(([, value]) => value)
  const query = new URLSearchParams(/** @type {string[][]} */ (given)).toString()
  return `#/${view}${query && '?'}${query}`
}

/**
 * Records a view's state without drawing it again.
 * @param {Params} changes
 * @param {{step?: boolean}} [options] a step is one that Back takes back
 */
export function setParams(changes, { step = false } = {}) {
  const { view, params } = parse()
  const address = link(view, { ...Object.fromEntries(params), ...changes })
  if (step) history.pushState({ step }, '', address)
  else history.replaceState(null, '', address)
}

/** Whether the address is a step that `setParams` took. */
export const isStep = () => Boolean(history.state?.step)

/** Sends "open" when a link or Back changes only which memory is open, so that the list keeps its place. */
export const openings = new EventTarget()

/** @param {() => void} redraw */
export function onNavigation(redraw) {
  /** @param {string} address */
  const besidesOpen = (address) => {
    const { view, params } = parse(new URL(address).hash)
    params.delete('id')
    return `${view}?${params}`
  }
  addEventListener('hashchange', ({ oldURL, newURL }) => {
    if (besidesOpen(oldURL) === besidesOpen(newURL)) openings.dispatchEvent(new Event('open'))
    else redraw()
  })
}
