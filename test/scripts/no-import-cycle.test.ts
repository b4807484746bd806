import path from 'node:path';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { noImportCycle } from '../../scripts/eslint/no-import-cycle.js';
import { createTestDirectory } from '../support/files.js';

const SOURCES = {
  'src/b.ts': "export * from './c.js';",
  'src/c.ts': "import type { A } from './a.js';",
  'src/d.ts': '',
  'src/tier/low/first.ts': '',
  'src/tier/high/first.ts': "import '../low/first.js';",
};

test.each([
  ['a.ts', "import { b } from './b.js';", ['a.ts → b.ts → c.ts → a.ts']],
  ['a.ts', "await import('./c.js');", ['a.ts → c.ts → a.ts']],
  ['a.ts', "import { d } from './d.js';", []],
  ['tier/low/second.ts', "import '../high/second.js';", ['low → high → low']],
  ['tier/high/second.ts', "import '../low/second.js';", []],
])('in %s, %s closes the cycles %j', (file, code, expectedCycles) => {
  const cwd = createTestDirectory(SOURCES);
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: typescript.parser },
    plugins: { local: { rules: { cycle: noImportCycle } } },
    rules: { 'local/cycle': 'error' as const },
  };
  const messages = new Linter({ cwd }).verify(code, config, path.join(cwd, 'src', file));
  expect(messages.map(({ message }) => /cycle: (.*)\. Move/.exec(message)?.[1])).toEqual(expectedCycles);
});
