import { expect, test } from 'vitest';
import { findDrifts, formatCodeBlock, findMentions } from '../../support/symbols.js';

const toJson = JSON.stringify;
const MONOREPO = {
  'packages/sdk/package.json': toJson({
    name: '@shop/sdk',
    type: 'module',
    exports: {
      '.': { import: { types: './dist/esm/index.d.ts', default: './dist/esm/index.mjs' } },
      './tools/*': './dist/tools/*.js',
      './open': './dist/open.js',
      './generated': './dist/generated.js',
    },
  }),
  'packages/sdk/tsconfig.json': toJson({ extends: 'absent', compilerOptions: { paths: { '~/*': ['./src/*'] } } }),
  'packages/sdk/dist/esm/index.d.ts': 'export declare const Stale: 1;',
  'packages/sdk/src/index.ts': `export * from './cart.js'; export * from '@shop/base'; export * from '~/aliased';
    export { Hidden as Shown } from './hidden'; export * as money from './hidden'; export const { a, b: [c] } = f();`,
  'packages/sdk/src/cart.ts': "export * from './index'; export class Cart {} export type Id = 1; export default 1;",
  'packages/sdk/src/aliased/index.ts': 'export enum Aliased {}',
  'packages/sdk/src/hidden.ts': 'export class Hidden {}',
  'packages/sdk/src/open.ts': "export * from 'elsewhere';",
  'packages/sdk/src/tools/date.ts': 'export function today() {}',
  'packages/base/package.json': toJson({ name: '@shop/base', main: 'lib/index.js' }),
  'packages/base/src/index.ts': 'export interface Base {}',
  'packages/old/package.json': toJson({ name: 'old' }),
  'packages/old/index.js': 'module.exports = { known };',
};

test.each([
  ["import { Cart, type Id, Base, Aliased, Shown, money, a, c } from '@shop/sdk'", []],
  ["import { today } from '@shop/sdk/tools/date'; import { Any } from 'vue'", []],
  ["import {\n  Cart,\n  // Gone,\n  ...\n} from '@shop/sdk'", []],
  ["// Wrong: it is internal\nimport { Hidden } from '@shop/sdk'", []],
  ["import { Hidden as Cart, Stale } from '@shop/sdk'", ['Hidden', 'Stale']],
  ["import Sdk from '@shop/sdk'", ['default']],
  ["import * as sdk from '@shop/sdk'; new sdk.Cart(); let x: sdk.Gone", ['Gone']],
  ["const { Cart, Gone } = await import('@shop/sdk'); export { Lost } from '@shop/base'", ['Gone', 'Lost']],
  ["const { Cart } = require('@shop/sdk/tools/date')", ['Cart']],
  ["import { Hidden } from '@shop/sdk/hidden'", ['Hidden']],
])('%s', async (code, missing) => {
  expect(await findDrifts(formatCodeBlock(code, 'ts'), MONOREPO)).toEqual(
    missing.map((name) => `unknown-export ${name}`),
  );
});

test('reads components and code spans, and finds the manifest above --code', async () => {
  const component =
    '<template>it\'s</template>\n<script setup lang="ts">\nimport { Crat } from "@shop/base"\n</script>';
  const text = `${formatCodeBlock(component, 'vue')}\nWrite \`import { Bse } from '@shop/base'\`.`;
  expect(await findMentions(text, MONOREPO, { codePaths: ['packages/base/src'] })).toMatchObject([
    { status: 'drift', symbol: 'Crat', line: 4, column: 10 },
    { status: 'drift', symbol: 'Bse', suggestions: ['Base'] },
  ]);
});

test('leaves a name unchecked if the export list may be incomplete', async () => {
  const code = `import { A } from '@shop/sdk/open'; import { B } from '@shop/sdk/generated'; import { known, C } from 'old'`;
  const mentions = await findMentions(formatCodeBlock(code, 'js'), MONOREPO);
  expect(mentions.map(({ status }) => status)).toEqual(['unchecked', 'unchecked', 'found', 'unchecked']);
});

test.each([
  ['dist/kit.esm.js', ['unknown-export Gone']],
  ['dist/index.umd.js', ['unknown-export Gone']],
  ['dist/other.js', []],
])(
  'maps the unbuilt bundle %s to src/index.ts only if it is named index or after the package',
  async (main, drifts) => {
    const code = { 'package.json': toJson({ name: '@shop/kit', main }), 'src/index.ts': 'export const known = 1;' };
    expect(await findDrifts(formatCodeBlock("import { known, Gone } from '@shop/kit'", 'ts'), code)).toEqual(drifts);
  },
);

test('resolves the names re-exported from an installed package', async () => {
  const repositoryWithDependency = { ...MONOREPO, 'node_modules/elsewhere/index.d.ts': 'export declare const far: 1;' };
  expect(
    await findDrifts(formatCodeBlock("import { far, gone } from '@shop/sdk/open'", 'ts'), repositoryWithDependency),
  ).toEqual(['unknown-export gone']);
});
