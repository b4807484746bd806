import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { acquireProcessLock } from '../../src/core/lock.js';
import { createTestDirectory } from '../support/files.js';

const createBusyError = (holderPid: number) => new Error(`held by ${holderPid}`);

test('a lock has one holder until it is released', async () => {
  const directory = createTestDirectory({});
  const lock = await acquireProcessLock(directory, createBusyError);
  await expect(acquireProcessLock(directory, createBusyError)).rejects.toThrow(`held by ${process.pid}`);
  lock[Symbol.dispose]();
  (await acquireProcessLock(directory, createBusyError))[Symbol.dispose]();
  expect(readdirSync(directory)).toEqual([]);
});

test('the claim of an earlier process with the same pid is ignored and removed', async () => {
  const directory = createTestDirectory({});
  writeFileSync(path.join(directory, `${process.pid}.1.old`), '');
  (await acquireProcessLock(directory, createBusyError))[Symbol.dispose]();
  expect(readdirSync(directory)).toEqual([]);
});
