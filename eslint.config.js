import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { importDirection } from './scripts/eslint/import-direction.ts';
import { noImportCycle } from './scripts/eslint/no-import-cycle.ts';
import { vocabulary } from './scripts/eslint/vocabulary.ts';

export default defineConfig(
  { ignores: ['dist', '.cache', 'test/fixtures'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: {
      local: { rules: { 'import-direction': importDirection, 'no-import-cycle': noImportCycle, vocabulary } },
    },
    rules: {
      'local/vocabulary': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_', ignoreUsingDeclarations: true },
      ],
    },
  },
  {
    files: ['test/**/*.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ":not(AwaitExpression) > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await fc.assert: it returns a promise, and an unawaited false property does not fail the test.',
        },
      ],
    },
  },
  {
    // The manual names the API's functions after their commands, and the templates are users' sample projects.
    files: ['src/api/{index,contract.d}.ts', 'template/**'],
    rules: { 'local/vocabulary': 'off' },
  },
  {
    files: ['bin/*.js'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      'local/import-direction': 'error',
      'local/no-import-cycle': 'error',
      'no-console': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: "CallExpression[callee.name='t']:not(:function *)",
          message: 'The language is not chosen yet when a module loads: call t() inside a function.',
        },
      ],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, argsIgnorePattern: '^_', ignoreUsingDeclarations: true },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/commands/**', 'src/cli/**', 'src/api/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['env', 'exit', 'exitCode', 'stdout', 'stderr', 'argv'].map((property) => ({
          object: 'process',
          property,
          message: 'Only commands touch the process: take an option, or return data.',
        })),
      ],
    },
  },
);
