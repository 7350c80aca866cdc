// Starts the page, and draws it again whenever the address changes.
import { signOuts } from './api.js'
import { applyAppearance } from './appearance.js'
import { announceChange } from './changes.js'
import { fill, h } from './dom.js'
import { hasCode } from './errors.js'
import { resumeEditing } from './memories/editor.js'
import { choiceExists, loadProjects } from './projects.js'
import { followStore } from './pulse.js'
import { currentView, link, onNavigation, setParams } from './route.js'
import { shell } from './shell.js'
import { signInView } from './sign-in.js'
import { loadUser } from './team/rights.js'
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
    await followStore()
    const [projects] = await Promise.all([loadProjects(), loadUser()])
    if (!currentView()) history.replaceState(null, '', link('memories', { project: projects.find(({ current }) => current)?.id }))
    else if (!choiceExists()) setParams({ project: '' })
    redraw()
    resumeEditing()
  } catch (error) {
    if (!hasCode(error, 'unauthorized')) show(() => failure(error, start))
  }
}

function askToSignIn() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close()
  if (!root.querySelector('.sign-in')) show(() => signInView(start))
}

applyAppearance()
document.body.append(root, toasts)
onNavigation(redraw)
signOuts.addEventListener('out', askToSignIn)
// The pulse leaves out settings, backups and users.
document.addEventListener('visibilitychange', () => document.hidden || announceChange({ elsewhere: true }))
start()
