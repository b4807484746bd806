import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { acquireFileLock } from '../../src/core/file-lock.js';
import { createTestDirectory } from '../support/files.js';
import { lintDirectory, createSkillFileTree, formatSkillText } from '../support/skills.js';

vi.mock('../../src/core/file-lock.js', { spy: true });

/** Runs `action`, and writes `text` to `file` while `action` waits for the lock. */
async function editWhileLocked<Result>(file: string, text: string, action: () => Promise<Result>) {
  const lock = await acquireFileLock(file);
  vi.mocked(acquireFileLock).mockClear();
  const result = action();
  await vi.waitFor(() => expect(acquireFileLock).toHaveBeenCalledWith(file), { timeout: 20_000 });
  writeFileSync(file, text);
  lock[Symbol.dispose]();
  return result;
}

test('--fix keeps an edit made after it read the file', async () => {
  const cwd = createTestDirectory({ 'skills/acme-a/SKILL.md': `\ufeff${formatSkillText('acme-a')}` });
  const file = path.join(cwd, 'skills/acme-a/SKILL.md');
  const edited = formatSkillText('acme-a', { body: 'Edited.' });
  const { fixed, findings } = await editWhileLocked(file, edited, () => lintDirectory(cwd, { fix: true }));
  expect([fixed, findings, readFileSync(file, 'utf8')]).toEqual([[], [], edited]);
});

test('--update-baseline keeps the entries that another run wrote meanwhile', async () => {
  const cwd = createTestDirectory(createSkillFileTree('acme-a', { body: '$1' }));
  const file = path.join(cwd, 'baseline.json');
  const entry = { file: 'acme-a/SKILL.md', rule: 'unknown-class', severity: 'error', subject: 'A\\B', count: 1 };
  await editWhileLocked(file, JSON.stringify({ version: 1, entries: [entry] }), () =>
    lintDirectory(cwd, { baseline: file, updateBaseline: true }),
  );
  expect(JSON.parse(readFileSync(file, 'utf8')).entries).toMatchObject([{ rule: 'argument-placeholder' }, entry]);
});
