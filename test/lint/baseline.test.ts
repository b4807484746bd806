import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { lintDirectory, createSkillFileTree, formatSkillText } from '../support/skills.js';

const baseline = 'ci/baseline.json';
const createSkillWithBody = (body: string) => createSkillFileTree('acme-a', { description: 'Мало.', body });

test('baselined findings stay hidden when lines move, from any working directory, and new ones are reported', async () => {
  const directory = createTestDirectory(createSkillWithBody('[a](gone.md)'));
  expect((await runCli(['lint', '--baseline', baseline, '--update-baseline'], { cwd: directory })).status).toBe(0);

  writeTree(directory, createSkillWithBody('Новый абзац.\n\n  [a](gone.md)'));
  const moved = await runCli(['lint', '--baseline', `../${baseline}`], { cwd: path.join(directory, 'skills') });
  expect([moved.status, moved.stdout]).toEqual([0, expect.stringContaining('0 warnings, 2 more in the baseline')]);

  writeTree(directory, createSkillWithBody('[a](gone.md)\n[a](gone.md)\n[b](other.md)'));
  expect((await lintDirectory(directory, { baseline })).findings.map(({ line }) => line)).toEqual([9, 10]);
});

test('a repaired finding is reported as stale, and an update drops only the entries of rules that ran', async () => {
  const directory = createTestDirectory(createSkillWithBody('[a](gone.md) Сигнатуру посмотри в коде.'));
  await lintDirectory(directory, { baseline, updateBaseline: true });
  writeTree(directory, createSkillFileTree('acme-a'));

  expect((await lintDirectory(directory, { baseline })).baseline).toMatchObject({ hidden: 0, stale: 3 });
  await lintDirectory(directory, { baseline, updateBaseline: true, preset: 'spec' });
  const stored = JSON.parse(readFileSync(path.join(directory, baseline), 'utf8'));
  expect(stored).toMatchObject({ version: 1, entries: [{ rule: 'vague-reference', file: 'acme-a/SKILL.md' }] });
});

test('a version 1 baseline is read', async () => {
  const entry = {
    file: 'acme-a/SKILL.md',
    rule: 'description-length',
    severity: 'error',
    subject: 'description: Мало.',
    count: 1,
  };
  const directory = createTestDirectory({
    ...createSkillWithBody('Текст.'),
    [baseline]: JSON.stringify({ version: 1, entries: [entry] }),
  });
  expect((await lintDirectory(directory, { baseline })).findings).toEqual([]);
});

test.each([
  ['{"name": "some other file"}', /not a bxshef baseline/],
  ['{"version": 2}', /newer bxshef/],
])('%s is neither used nor overwritten', async (content, message) => {
  const directory = createTestDirectory({ ...createSkillWithBody('Текст.'), [baseline]: content });
  await expect(lintDirectory(directory, { baseline, updateBaseline: true })).rejects.toThrow(message);
  expect(readFileSync(path.join(directory, baseline), 'utf8')).toBe(content);
});

test('a baseline that is missing or unnamed is an error', async () => {
  const directory = createTestDirectory(createSkillWithBody('Текст.'));
  await expect(lintDirectory(directory, { baseline })).rejects.toThrow(/does not exist/);
  await expect(lintDirectory(directory, { updateBaseline: true })).rejects.toThrow(/no file to write/);
});

test('entries still hide a symbol whose severity was raised, and a directory whose skills are now checked', async () => {
  const entries = [
    { file: 'acme-a/SKILL.md', rule: 'unknown-class', severity: 'warning', subject: 'Shop\\Gone', count: 1 },
    { file: 'group', rule: 'skill-file', severity: 'warning', subject: '', count: 1 },
  ];
  const directory = createTestDirectory({
    ...createSkillFileTree('acme-a', { body: 'Shop\\Gone' }),
    'skills/group/acme-b/SKILL.md': formatSkillText('acme-b', { description: '字'.repeat(80) }),
    '.claude/skills/acme-c/SKILL.md': formatSkillText('acme-c'),
    'lib/Cart.php': '<?php namespace Shop; class Cart {}',
    [baseline]: JSON.stringify({ version: 1, entries }),
  });
  expect(await lintDirectory(directory, { baseline, code: ['lib'] })).toMatchObject({ skills: 3, findings: [] });
});
