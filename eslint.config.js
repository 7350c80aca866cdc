import js from '@eslint/js'
import globals from 'globals'

export default [
  { ignores: ['.tools/', 'dist/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { files: ['plugin/client.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
]
