import js from '@eslint/js'
import globals from 'globals'

const page = 'internal/web/page/**'

export default [
  { ignores: ['.tools/', 'dist/'] },
  js.configs.recommended,
  { ignores: [page], languageOptions: { globals: globals.node } },
  {
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['plugin/client.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
  {
    files: [`${page}/*.js`],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-syntax': ['error', {
        selector: 'Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML|setHTMLUnsafe|createContextualFragment|DOMParser|srcdoc)$/]',
        message: "A memory's text is only ever text. Build elements with h().",
      }],
    },
  },
]
