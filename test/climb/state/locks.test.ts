import { realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { normalizeLock } from '../../../src/climb/state/locks.js';
import { createTestDirectory } from '../../support/files.js';

test('stores a lock relative to the root when its path goes through a symlink, as /tmp does on macOS', () => {
  const directory = realpathSync(createTestDirectory({ 'private/repo/tests/a.txt': '', 'private/data.txt': '' }));
  symlinkSync('private', path.join(directory, 'tmp'));
  const inputLocks = [
    `${directory}/tmp/repo/tests`,
    `!${directory}/tmp/repo/tests/not-yet`,
    `${directory}/private/data.txt`,
  ];
  const storedLocks = inputLocks.map((lock) => normalizeLock(path.join(directory, 'private/repo'), lock));
  expect(storedLocks).toEqual(['tests', '!tests/not-yet', '../data.txt']);
});
