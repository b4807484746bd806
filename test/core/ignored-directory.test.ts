import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { createIgnoredDirectory } from '../../src/core/ignored-directory.js';
import { createTestDirectory } from '../support/files.js';

test.each([
  ['is missing', {}],
  ['has an empty .gitignore', { 'a/b/.gitignore': '' }],
])('a directory that %s gets a .gitignore that ignores everything', (_state, files) => {
  const directory = path.join(createTestDirectory(files), 'a/b');
  createIgnoredDirectory(directory);
  expect(readFileSync(path.join(directory, '.gitignore'), 'utf8')).toBe('*\n');
});
