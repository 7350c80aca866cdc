// The server's users, for an operator.
import { api } from '../api.js'
import { h } from '../dom.js'
import { link } from '../route.js'
import { t } from '../text.js'
import { button, field } from '../ui/controls.js'
import { openDialog } from '../ui/dialog.js'
import { live } from '../ui/live.js'
import { badge, card } from '../ui/parts.js'
import { reportChange } from '../ui/toast.js'
import { me } from './rights.js'
import { showSecret } from './tokens.js'

/** @import { User } from '../../types.js' */

/** @param {AbortSignal} signal */
export function usersCard(signal) {
  const list = h('ul', { class: 'items' })
  live(list, signal, async (own) => (await api.users(own)).map(row))
  return card(t('users'), t('users.hint'), list, h('div', { class: 'actions' }, button(t('users.add'), askToAdd, { icon: 'add' })))
}

/** @param {User} user */
function row({ name, operator, disabled }) {
  /** @type {(label: import('../text.js').Key, aspect: 'operator' | 'disabled', on: boolean) => HTMLElement} */
  const switchTo = (label, aspect, on) => button(t(label), async () => {
    await api.setUser(name, { [aspect]: on })
    reportChange(t('settings.saved'), () => api.setUser(name, { [aspect]: !on }))
  }, { key: `${aspect} ${name}` })
  return h('li', {}, h('div', { class: 'item' },
    h('div', { class: 'actions' },
      h('strong', {}, name), name === me.name && badge(t('team.you'), 'info'), operator && badge(t('users.operator')), disabled && badge(t('users.disabled'), 'bad')),
    h('div', { class: 'actions' },
      h('a', { class: 'button', href: link('team', { user: name }) }, t('users.tokens')),
      name !== me.name && [
        switchTo(operator ? 'users.demote' : 'users.promote', 'operator', !operator),
        switchTo(disabled ? 'users.enable' : 'users.disable', 'disabled', !disabled),
      ])))
}

function askToAdd() {
  const name = h('input', { required: true, autofocus: true, autocomplete: 'off' })
  const operator = h('input', { type: 'checkbox' })
  const run = async () => {
    const issued = await api.addUser(name.value, operator.checked)
    reportChange(t('users.added', { user: issued.user }))
    showSecret(issued)
  }
  openDialog({
    title: t('users.add'),
    body: [field(t('users.name'), name), h('label', { class: 'check' }, operator, t('users.operator'))],
    action: { label: t('add'), run },
  })
}
