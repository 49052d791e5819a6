import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['core/ui/viewer/**'], languageOptions: { globals: globals.browser } },
  { files: ['examples/js-lane/**', 'release/**'], languageOptions: { globals: globals.node } },
];
