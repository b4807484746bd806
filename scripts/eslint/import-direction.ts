import path from 'node:path';
import type { Rule } from 'eslint';
import { visitRelativeImports } from './relative-imports.ts';

/** The directories of src/, top to bottom. Directories in one row may not import each other. */
const LAYERS = [
  ['commands', 'api'],
  ['cli'],
  ['app'],
  ['climb'],
  ['lint', 'eval', 'stand'],
  ['agent', 'symbols', 'feedback'],
  ['skills', 'models', 'sandbox', 'output'],
  ['core'],
];
const SOURCE_DIRECTORY = path.resolve(import.meta.dirname, '../../src');

function getTopDirectory(file: string): string {
  return path.relative(SOURCE_DIRECTORY, file).split(path.sep)[0]!;
}

/** Returns -1 if `directory` is in no layer. */
function findLayerIndex(directory: string): number {
  return LAYERS.findIndex((row) => row.includes(directory));
}

export const importDirection: Rule.RuleModule = {
  meta: {
    type: 'problem',
    messages: {
      direction: '{{from}} may not import {{to}}: imports point down only (docs/architecture.md).',
      noLayer: 'src/{{from}} has no layer: add it to LAYERS.',
    },
  },
  create(context) {
    const from = getTopDirectory(context.filename);
    return {
      Program(node) {
        if (findLayerIndex(from) < 0) context.report({ node, messageId: 'noLayer', data: { from } });
      },
      ...visitRelativeImports((node, specifier) => {
        const to = getTopDirectory(path.resolve(path.dirname(context.filename), specifier));
        if (to !== from && findLayerIndex(to) <= findLayerIndex(from)) {
          context.report({ node, messageId: 'direction', data: { from, to } });
        }
      }),
    };
  },
};
