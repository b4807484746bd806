import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { acquireFileLock } from '../../src/core/file-lock.js';
import { createTestDirectory } from '../support/files.js';

test('concurrent updates of one file are all kept, and no lock remains', async () => {
  const directory = createTestDirectory({ counter: '0' });
  const file = path.join(directory, 'counter');
  async function incrementCounter() {
    using _lock = await acquireFileLock(file);
    const count = Number(readFileSync(file, 'utf8'));
    await setTimeout(2);
    writeFileSync(file, String(count + 1));
  }
  await Promise.all(Array.from({ length: 8 }, incrementCounter));
  expect(readFileSync(file, 'utf8')).toBe('8');
  expect(readdirSync(directory)).toEqual(['counter']);
});

test('after the timeout, the error names the process that holds the lock', async () => {
  const file = path.join(createTestDirectory(), 'file');
  using _lock = await acquireFileLock(file);
  await expect(acquireFileLock(file, 0)).rejects.toThrow(`${file} is locked by process ${process.pid}.`);
});
