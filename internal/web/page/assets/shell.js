// The navigation around the views.
import { api } from './api.js'
import { choose, embedded, language } from './appearance.js'
import { onChange } from './changes.js'
import { fill, h } from './dom.js'
import { bindKeys, showKeys } from './keys.js'
import { memoriesView } from './memories/view.js'
import { overviewView } from './overview/view.js'
import { choiceExists, loadProjects, projectOptions, roleIn } from './projects.js'
import { outOfTouch } from './pulse.js'
import { recallsView } from './recalls/view.js'
import { reviewView, waiting } from './review/view.js'
import { currentView, link, param, setParams } from './route.js'
import { sessionsView } from './sessions/view.js'
import { settingsView } from './settings/view.js'
import { me } from './team/rights.js'
import { teamView } from './team/view.js'
import { number, t, term } from './text.js'
import { button, optionsOf, select } from './ui/controls.js'
import { icon } from './ui/icons.js'
import { live } from './ui/live.js'
import { reportError, undoLatest } from './ui/toast.js'

const views = {
  memories: memoriesView, sessions: sessionsView, recalls: recallsView, review: reviewView, overview: overviewView, team: teamView, settings: settingsView,
}

/** Kept between views, so that the navigation does not flicker. */
const reviewCount = h('span', { class: 'count' })

/**
 * Draws the view that the address names, with the navigation.
 * @param {AbortSignal} signal aborts when it is replaced
 * @param {() => void} redraw
 */
export function shell(signal, redraw) {
  const names = /** @type {(keyof typeof views)[]} */ (Object.keys(views)).filter((name) => name !== 'team' || me.inTeam)
  const listKeys = () => showKeys(names.length)
  const current = names.find((name) => name === currentView()) ?? 'memories'
  document.title = `${t(current)} · Bowhead`
  const links = names.map((name) => h('a', { href: link(name), 'data-key': `view ${name}`, 'aria-current': name === current ? 'page' : undefined },
    icon(name), t(name), name === 'review' && reviewCount))
  bindKeys(signal, { ...Object.fromEntries(links.map((a, i) => [i + 1, () => a.click()])), '?': listKeys, u: undoLatest })
  live(reviewCount, signal, (own) => api.review(own, { no_fading: true }).then(waiting).then((n) => n > 0 && number(n), () => ''))

  return h('div', { class: 'shell' },
    h('header', {},
      !embedded && h('div', { class: 'brand' }, h('img', { src: 'assets/icon.svg', alt: '' }), h('span', {}, 'Bowhead')),
      projectPicker(signal, redraw),
      h('nav', {}, links),
      h('footer', {}, !embedded && appearanceButtons(redraw), button(t('keys'), listKeys, { icon: 'keyboard', look: 'bare' }))),
    h('main', {}, outOfTouch, views[current](signal, redraw)))
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} redraw
 */
function projectPicker(signal, redraw) {
  const options = () => [['', t('allProjects')], ...projectOptions()]
  /** @param {string} project */
  const switchTo = (project) => {
    setParams({ project, id: '', session: '', tag: '' })
    redraw()
  }
  const picker = select(options(), param('project'), {
    'aria-label': t('project'),
    'data-key': 'project',
    change: () => switchTo(picker.value),
  })
  const role = h('p', { class: 'hint role' }, roleLine())
  let listed = String(options())
  const follow = () => {
    if (!choiceExists()) {
      reportError(t('cause.projectGone'))
      return switchTo('')
    }
    // Every button depends on the role.
    if (role.textContent !== roleLine()) return redraw()
    // Filling it anew would close it under the user's hand.
    if (listed === String(options())) return
    listed = String(options())
    fill(picker, optionsOf(options(), param('project')))
    picker.value = param('project')
  }
  // An import or an agent can add a project. If the list cannot be had, the view says why.
  onChange(signal, () => loadProjects().then(() => signal.aborted || follow(), () => {}))
  return [picker, role]
}

function roleLine() {
  const role = roleIn(param('project'))
  return role ? t('role.yours', { role: term('role', role) }) : ''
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
