import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { vocabulary } from '../../scripts/eslint/vocabulary.js';

test.each([
  ['function getStatus() {}', []],
  ['function statusOf() {}', ['verb']],
  ['const check = () => {};', ['noun']],
  ['class Lock { release() {} holder() {} get owner() {} }', ['verb']],
  ['interface Portal { rootOf(): string }', ['verb']],
  ['const OUTPUT_FOLDERS = []; type Place = string;', ['word', 'word']],
  ['function readFile(wantedName) {}', ['word']],
  ['const { folder: directory } = skill; const placeholder = skill.folder;', []],
])('%s has the problems %j', (code, expectedIds) => {
  const config = {
    languageOptions: { parser: typescript.parser },
    plugins: { local: { rules: { vocabulary } } },
    rules: { 'local/vocabulary': 'error' as const },
  };
  expect(new Linter().verify(code, config).map(({ messageId }) => messageId)).toEqual(expectedIds);
});
