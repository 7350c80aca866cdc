// The navigation around the views.
import { api } from './api.js'
import { choose, embedded, language } from './appearance.js'
import { onChange } from './changes.js'
import { fill, h } from './dom.js'
import { bindKeys, showKeys } from './keys.js'
import { memoriesView } from './memories/view.js'
import { overviewView } from './overview/view.js'
import { loadProjects, projectOptions } from './projects.js'
import { recallsView } from './recalls/view.js'
import { reviewView, waiting } from './review/view.js'
import { currentView, link, param, setParams } from './route.js'
import { settingsView } from './settings/view.js'
import { number, t } from './text.js'
import { button, select } from './ui/controls.js'
import { icon } from './ui/icons.js'
import { live } from './ui/live.js'
import { undoLatest } from './ui/toast.js'

const views = { memories: memoriesView, recalls: recallsView, review: reviewView, overview: overviewView, settings: settingsView }
const names = /** @type {(keyof typeof views)[]} */ (Object.keys(views))

/** Kept between views, so that the navigation does not flicker. */
const reviewCount = h('span', { class: 'count' })

/**
 * Draws the view that the address names, with the navigation.
 * @param {AbortSignal} signal aborts when it is replaced
 * @param {() => void} redraw
 */
export function shell(signal, redraw) {
  const current = names.find((name) => name === currentView()) ?? 'memories'
  document.title = `${t(current)} · Bowhead`
  const links = names.map((name) => h('a', { href: link(name), 'data-key': `view ${name}`, 'aria-current': name === current ? 'page' : undefined },
    icon(name), t(name), name === 'review' && reviewCount))
  bindKeys(signal, { ...Object.fromEntries(links.map((a, i) => [i + 1, () => a.click()])), '?': showKeys, u: undoLatest })
  live(reviewCount, signal, (own) => api.review(own).then((review) => (waiting(review) > 0 ? number(waiting(review)) : ''), () => ''))

  return h('div', { class: 'shell' },
    h('header', {},
      !embedded && h('div', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '' }), h('span', {}, 'Bowhead')),
      projectPicker(signal, redraw),
      h('nav', {}, links),
      h('footer', {}, !embedded && appearanceButtons(redraw), button(t('keys'), showKeys, { icon: 'keyboard', look: 'bare' }))),
    h('main', {}, views[current](signal, redraw)))
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
function projectPicker(signal, redraw) {
  const options = () => [['', t('allProjects')], ...projectOptions()]
  const picker = select(options(), param('project'), {
    'aria-label': t('project'),
    'data-key': 'project',
    change: () => {
      setParams({ project: picker.value, id: '', session: '', tag: '' })
      redraw()
    },
  })
  // An import or an agent can add a project. If the list cannot be had, the view says why.
  onChange(signal, () => loadProjects().then(() => fill(picker, [...select(options(), param('project'), {}).options]), () => {}))
  return picker
}

/** @param {() => void} redraw */
function appearanceButtons(redraw) {
  const isDark = () => document.documentElement.dataset.theme === 'dark' ||
    (document.documentElement.dataset.theme === 'system' && matchMedia('(prefers-color-scheme: dark)').matches)
  return [
    button(t('otherLanguage'), () => {
      choose('lang', language() === 'zh' ? 'en' : 'zh')
      redraw()
    }, { look: 'quiet', key: 'language' }),
    h('span', { class: 'spacer' }),
    button(t('otherTheme'), () => choose('theme', isDark() ? 'light' : 'dark'), { icon: 'moon', look: 'bare' }),
  ]
}
