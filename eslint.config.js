import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { files: ['examples/js-lane/**', 'release/**'], languageOptions: { globals: globals.node } },
  { files: ['core/ui/viewer/**'], languageOptions: { globals: globals.browser }, rules: { 'max-len': ['error', 120] } },
];
