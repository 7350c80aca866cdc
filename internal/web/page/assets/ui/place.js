// Keeps the user's place while a part of the page is drawn anew. Elements are known by their `data-key`.

/**
 * Whether drawing a part anew would take something from under the user's hand: a click, a selected text, a menu or a field.
 * @param {HTMLElement} container
 */
export function inUse(container) {
  const selection = getSelection()
  return container.matches(':active') || Boolean(container.querySelector(':is(select, textarea, input:not([type=checkbox])):focus')) ||
    Boolean(selection?.toString() && container.contains(selection.anchorNode))
}

/**
 * Runs a redrawing, and then opens the same folds and scrolls the same things into the same places.
 * @param {HTMLElement} container
 * @param {() => void} redraw
 */
export function keepingPlace(container, redraw) {
  const keyed = () => [...container.querySelectorAll('[data-key]')]
  const before = new Map(keyed().map((one) => [one.getAttribute('data-key'), { open: one.hasAttribute('open'), top: one.scrollTop }]))
  const scroller = container.closest('.scroller')
  // At the very top, what is new should come into view.
  const edge = scroller?.scrollTop ? scroller.getBoundingClientRect().top : undefined
  const anchor = edge === undefined ? undefined : keyed().find((one) => one.checkVisibility() && one.getBoundingClientRect().top >= edge)
  const height = anchor?.getBoundingClientRect().top ?? 0

  redraw()
  for (const one of keyed()) {
    const was = before.get(one.getAttribute('data-key'))
    if (was && one instanceof HTMLDetailsElement) one.open = was.open
    if (was?.top) one.scrollTop = was.top
  }
  const heir = anchor && keyed().find((one) => one.getAttribute('data-key') === anchor.getAttribute('data-key'))
  if (heir && scroller) scroller.scrollTop += heir.getBoundingClientRect().top - height
}
