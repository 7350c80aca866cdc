// Starts the page, and draws it again whenever the address changes.
import { ApiError, signOuts } from './api.js'
import { applyAppearance } from './appearance.js'
import { announceChange } from './changes.js'
import { fill, h } from './dom.js'
import { loadProjects } from './projects.js'
import { currentView, link, param, setParams } from './route.js'
import { shell } from './shell.js'
import { signInView } from './sign-in.js'
import { failure } from './ui/live.js'
import { toasts } from './ui/toast.js'

const root = h('div', { class: 'root' })
let shown = new AbortController()

/** @param {(signal: AbortSignal) => HTMLElement} draw */
function show(draw) {
  shown.abort()
  shown = new AbortController()
  fill(root, draw(shown.signal))
}

function redraw() {
  show((signal) => shell(signal, redraw))
}

async function start() {
  try {
    const projects = await loadProjects()
    const known = ['', 'global', ...projects.map(({ id }) => id)]
    if (!currentView()) history.replaceState(null, '', link('memories', { project: projects.find(({ current }) => current)?.id }))
    else if (!known.includes(param('project'))) setParams({ project: '' })
    redraw()
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'unauthorized')) show(() => failure(error, start))
  }
}

applyAppearance()
document.body.append(root, toasts)
addEventListener('hashchange', redraw)
signOuts.addEventListener('out', () => root.querySelector('.sign-in') ?? show(() => signInView(start)))
// Agents write while the user looks elsewhere.
document.addEventListener('visibilitychange', () => document.hidden || announceChange())
start()
