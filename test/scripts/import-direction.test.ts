import path from 'node:path';
import { Linter } from 'eslint';
import { expect, test } from 'vitest';
import { importDirection } from '../../scripts/eslint/import-direction.js';
import { ROOT } from '../support/files.js';

test.each([
  ['lint/a.js', "import '../core/b.js';", 0],
  ['lint/rules/a.js', "import '../b.js';", 0],
  ['core/a.js', "import '../lint/b.js';", 1],
  ['lint/a.js', "await import('../eval/b.js');", 1],
  ['skills/a.js', "export * from '../models/b.js';", 1],
  ['misc/a.js', '', 1],
])('%s with %j has %i problems', (file, code, count) => {
  const config = {
    plugins: { local: { rules: { direction: importDirection } } },
    rules: { 'local/direction': 2 as const },
  };
  const problems = new Linter({ cwd: ROOT }).verify(code, config, path.join(ROOT, 'src', file));
  expect(problems.map(({ ruleId }) => ruleId)).toEqual(Array(count).fill('local/direction'));
});
