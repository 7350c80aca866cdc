// Builds elements. A string child always becomes a text node: nothing in the page parses markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | Leaf[][]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Makes an HTML element. An attribute whose value is a function listens for the event of that name.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children)
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children)
}

/**
 * Replaces a container's children. The focus stays on the element with the same `data-key`,
 * or else in the container, so that a refresh does not send a keyboard user back to the top.
 * @param {HTMLElement} container
 * @param {...Child} children
 */
export function fill(container, ...children) {
  const focused = document.activeElement
  const hadFocus = container.contains(focused)
  container.replaceChildren(...nodes(children))
  if (!hadFocus || focused === container) return
  const key = focused?.getAttribute('data-key')
  const heir = key && container.querySelector(`[data-key="${CSS.escape(key)}"]`)
  if (heir instanceof HTMLElement) {
    heir.focus({ preventScroll: true })
  } else {
    container.tabIndex = -1
    container.focus({ preventScroll: true })
  }
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value)
    else if (typeof value === 'boolean' && !name.startsWith('aria-')) element.toggleAttribute(name, value)
    else if (value !== undefined) element.setAttribute(name, String(value))
  }
  element.append(...nodes(children))
  return element
}

/** @param {Child[]} children */
function nodes(children) {
  return children.flat(2).filter((child) => child || child === 0).map((child) => (child instanceof Node ? child : String(child)))
}
