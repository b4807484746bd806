import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TempDirectory } from '../../src/core/temp-directory.js';

test('a temp directory is removed with its content when its scope throws', () => {
  let directoryPath = '';
  expect(() => {
    using directory = new TempDirectory('test');
    directoryPath = directory.path;
    mkdirSync(path.join(directory.path, 'nested'));
    throw new Error('expected failure');
  }).toThrow('expected failure');
  expect(existsSync(directoryPath)).toBe(false);
});
