// The plugin's half in the browser: a "Memory" page in DSH's Settings, which frames the core's page.
// DSH loads this as a classic script, and lends it React.

/** @import { ClientContext, ModuleLoader, SectionProps, SessionList } from './types.js' */

/** @type {{ __ModuleLoader__: ModuleLoader }} */ (/** @type {unknown} */ (window)).__ModuleLoader__.load({
  id: 'dsh-bowhead',
  factory(fromHost) {
    const { createElement, useSyncExternalStore } = fromHost('react')
    const root = document.documentElement
    const style = { display: 'block', boxSizing: 'border-box', width: '100%', height: '100%', minHeight: 360, border: '1px solid #8884', borderRadius: 12 }

    const language = () => (root.lang.startsWith('zh') ? 'zh' : 'en')
    const title = () => (language() === 'zh' ? '记忆' : 'Memory')
    const appearance = () => `theme=${root.style.colorScheme === 'dark' ? 'dark' : 'light'}&lang=${language()}`

    /**
     * DSH writes its theme and its language on the root element.
     * @param {() => void} changed
     * @returns {() => void}
     */
    function watchAppearance(changed) {
      const observer = new MutationObserver(changed)
      observer.observe(root, { attributeFilter: ['lang', 'style'] })
      return () => observer.disconnect()
    }

    /**
     * The id of the session in the main view. DSH 0.1 names it, and 0.2 counts what holds each one open.
     * @param {SessionList} list
     * @returns {string | undefined}
     */
    function openSession({ byId, current }) {
      return current ?? Object.keys(byId).find(id => byId[id]?.retainedBy?.mainView)
    }

    /**
     * @param {SectionProps} props
     * @returns {unknown}
     */
    function MemorySection({ useSessions }) {
      const query = new URLSearchParams(useSyncExternalStore(watchAppearance, appearance))
      query.set('embed', '1')
      const session = useSessions?.(openSession)
      const workspace = useSessions?.(({ byId }) => byId[session ?? '']?.cwd)
      if (session) query.set('session', session)
      if (workspace) query.set('dir', workspace)
      return createElement('iframe', { src: `/bowhead/?${query}`, title: title(), style })
    }

    return {
      inject: ['slots'],
      /** @param {ClientContext} ctx */
      apply({ slots }) {
        const name = 'settings.section'
        slots.inject(name, () => slots.register({ name, id: 'bowhead', order: 50, label: title }, MemorySection))
      },
    }
  },
})
