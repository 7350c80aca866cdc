// The model for recall by meaning: its state, and its download.
import { api } from '../api.js'
import { h } from '../dom.js'
import { inOwnWords } from '../errors.js'
import { me } from '../team/rights.js'
import { bytes, t, term } from '../text.js'
import { button } from '../ui/controls.js'
import { live } from '../ui/live.js'
import { badge, card, notice } from '../ui/parts.js'

/** How often work under way is looked at, in milliseconds. */
const POLL = 1000

/** @param {AbortSignal} signal */
export function modelCard(signal) {
  const content = h('div', { class: 'stack' })
  let pulled = false
  const refresh = live(content, signal, async (own) => {
    const { name, state, problem, bytes: size, downloaded = 0, waiting } = (await api.status({}, own)).model
    const embedding = state === 'ready' && waiting > 0
    if (state === 'downloading' || state === 'loading' || embedding) setTimeout(() => own.aborted || refresh(), POLL)
    const tone = state === 'ready' ? 'good' : state === 'damaged' || state === 'failing' ? 'bad' : ''
    const pull = () => {
      pulled = true
      return api.pullModel().then(refresh)
    }
    return [
      h('div', { class: 'actions' }, badge(term('model', state), tone), state !== 'off' && h('code', { class: 'said' }, name)),
      // Until a download has failed, all that a missing model's problem says is to download it.
      problem && (state !== 'missing' || pulled || !size) && notice('warn', 'warning', [t('model.problem'), ' ', inOwnWords(problem)]),
      state === 'off' && h('p', { class: 'hint' }, t('model.off.hint')),
      embedding && h('p', { class: 'hint' }, t('model.waiting', { n: waiting })),
      state === 'downloading' && size ? h('progress', { value: downloaded, max: size, 'aria-label': t('model.downloading') }) : null,
      (state === 'missing' || state === 'damaged') && size && me.operator
        ? h('div', { class: 'actions' }, button(t('model.pull', { size: bytes(size) }), pull, { icon: 'download', look: 'primary', key: 'pull' }))
        : null,
    ]
  })
  return card(t('model'), t('model.hint'), content)
}
