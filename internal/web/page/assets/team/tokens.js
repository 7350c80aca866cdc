// A user's tokens.
import { api } from '../api.js'
import { h } from '../dom.js'
import { date, t } from '../text.js'
import { button, field } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { live } from '../ui/live.js'
import { badge, card } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'

/** @import { IssuedToken, Token } from '../../types.js' */

/**
 * @param {AbortSignal} signal
 * @param {string} user
 */
export function tokensCard(signal, user) {
  const list = h('ul', { class: 'items' })
  live(list, signal, async (own) => (await api.tokens(user, own)).toReversed().map(row))
  return card(t('token.of', { user }), t('token.hint'), list, h('div', { class: 'actions' }, button(t('token.create'), () => askToCreate(user), { icon: 'add' })))
}

/** @param {Token} token */
function row(token) {
  const expired = Date.parse(token.expires_at) < Date.now()
  const ended = token.revoked_at ? t('token.revoked') : expired && t('token.expired')
  return h('li', {}, h('div', { class: 'item' },
    h('div', { class: 'summary' },
      h('span', { class: 'said' }, token.label ?? t('token.unlabelled')),
      h('div', { class: 'meta' }, h('span', {}, t('token.lifetime', { from: date(token.created_at), until: date(token.expires_at) })))),
    ended ? badge(ended) : button(t('token.revoke'), () => askToRevoke(token), { key: `revoke ${token.id}` })))
}

/** @param {string} user */
function askToCreate(user) {
  const label = h('input', { autofocus: true, maxlength: 80 })
  const days = h('input', { type: 'number', value: 90, min: 1, max: 3650, required: true })
  const run = async () => {
    const issued = await api.issueToken(user, label.value, days.valueAsNumber)
    reportChange(t('token.created'))
    showSecret(issued)
  }
  openDialog({
    title: t('token.create'),
    body: h('div', { class: 'fields' }, field(t('token.label'), label), field(t('token.days'), days)),
    action: { label: t('token.create'), run },
  })
}

/** @param {Token} token */
function askToRevoke({ id, user }) {
  const run = async () => {
    await api.revokeToken(id)
    reportChange(t('token.revoked'))
  }
  openDialog({ title: t('token.revoke.title', { user }), body: h('p', {}, t('token.revoke.hint')), action: { label: t('token.revoke'), danger: true, run } })
}

/** @param {IssuedToken} issued */
export function showSecret({ user, secret }) {
  const shown = h('input', { readonly: true, value: secret, focus: (event) => event.target.select() })
  openDialog({ title: t('token.secret', { user }), body: [field(t('signIn.token'), shown), h('p', { class: 'hint' }, t('token.secret.hint'))] })
}
