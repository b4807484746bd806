import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openCheckpoint } from '../../../src/eval/answers/checkpoint.js';
import { createTestDirectory } from '../../support/files.js';

test('a checkpoint directory whose .gitignore is unreadable stores nothing, and does not fail the run', () => {
  const directory = createTestDirectory({ '.gitignore/file': '' });
  openCheckpoint({ dir: directory, fresh: false }, 'run').put('key', { text: 'answer' });
  expect(readdirSync(directory)).toEqual(['.gitignore']);
});
