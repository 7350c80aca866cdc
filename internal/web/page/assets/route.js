// The address after "#": a view's name and its parameters, so that any state can be reloaded or linked to.

/** @typedef {Record<string, string | undefined>} Params */

function parse() {
  const { pathname, searchParams } = new URL(`page:/${location.hash.replace(/^#\/*/, '')}`)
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
 * Records a view's state without drawing it again and without a step in the history.
 * @param {Params} changes
 */
export function setParams(changes) {
  const { view, params } = parse()
  history.replaceState(null, '', link(view, { ...Object.fromEntries(params), ...changes }))
}
