import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { acquireFileLock } from '../../../src/core/file-lock.js';
import { appendPhrases } from '../../../src/eval/phrases/append.js';
import { confirmPhrases } from '../../../src/eval/phrases/confirm.js';
import { createLegacyTicketFile } from '../../support/feedback.js';
import { runCli } from '../../support/cli.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { runEvalInProcess, createPhrases, buildProjectContext, createSkillFiles } from '../../support/eval.js';

const SELECTION = 'skills/alpha/evals/selection.json';
const DRAFTS = '.bxshef/harvest/drafts.json';
const readText = (cwd: string, file: string) => readFileSync(path.join(cwd, file), 'utf8');
const readInputs = (cwd: string) => JSON.parse(readText(cwd, SELECTION)).map(({ input }) => input);
const createProject = () => createTestDirectory({ ...createSkillFiles('alpha'), ...createSkillFiles('beta') });
const createEntry = (input: string) => ({ input, expected: 'alpha', notes: '' });
const formatTicket = (title: string) =>
  createLegacyTicketFile('2026-01-01T00:00:00Z', { title, context: { skill: 'alpha' } });

function harvestTitles(cwd: string, titles: string[]) {
  const directory = createTestDirectory({ 'tickets.json': `[${titles.map(formatTicket).join()}]` });
  return runCli(['eval', 'harvest', directory, '--write'], { cwd });
}

test('harvested text becomes visible to git only after it is displayed and confirmed', async () => {
  const cwd = createProject();
  const runGit = (...args: string[]) => execa('git', args, { cwd, reject: false });
  const findInGit = async (text: string) => (await runGit('grep', '--untracked', '-l', text)).stdout;
  await runGit('init');
  await harvestTitles(cwd, ['log in as admin with swordfish', 'export the orders']);
  expect(readText(cwd, DRAFTS)).toContain('swordfish');
  expect([await findInGit('swordfish'), await findInGit('export the orders')]).toEqual(['', '']);

  const { stderr } = await runCli(['eval', 'confirm'], { cwd: path.join(cwd, 'skills'), input: 'd\nbeta\n' });
  expect(stderr).toContain('export the orders');
  expect([await findInGit('swordfish'), await findInGit('export the orders')]).toEqual(['', SELECTION]);
  expect(JSON.parse(readText(cwd, SELECTION))).toMatchObject([{ expected: 'beta', confirmed: true }]);
  expect(JSON.parse(readText(cwd, DRAFTS)).drafts).toEqual([]);
});

test("confirm --all shows and confirms a phrase file's unconfirmed entries together with drafts", async () => {
  const cwd = createProject();
  writeTree(cwd, { [SELECTION]: JSON.stringify([{ ...createEntry('from an earlier release'), confirmed: false }]) });
  await harvestTitles(cwd, ['export the orders']);
  const { stdout, stderr } = await runCli(['eval', 'confirm', '--all'], { cwd });
  expect(stdout).toContain('Confirmed: 2.');
  expect(stderr).toMatch(/from an earlier release[^]*export the orders/);
  expect(JSON.parse(readText(cwd, SELECTION))).toMatchObject([{ confirmed: true }, { confirmed: true }]);
});

test('eval counts drafts as unconfirmed, and advises confirming them', async () => {
  const cwd = createProject();
  await harvestTitles(cwd, ['export the orders']);
  await expect(runEvalInProcess(cwd, {})).rejects.toMatchObject({ nextStep: expect.stringContaining('eval confirm') });
  writeTree(cwd, createSkillFiles('beta', createPhrases(1, 'beta')));
  expect(await runEvalInProcess(cwd, {})).toMatchObject({ trials: 1, unconfirmed: 1 });
  await expect(runEvalInProcess(cwd, {}, { only: 'real' })).rejects.toThrow('not confirmed yet');
});

test('concurrent harvests and confirms lose no phrase and repeat none', async () => {
  const cwd = createProject();
  const titles = ['first task', 'second task', 'third task', 'fourth task'];
  await Promise.all(titles.map((title) => harvestTitles(cwd, [title, 'shared task'])));
  await Promise.all([1, 2].map(() => runCli(['eval', 'confirm', '--all'], { cwd })));
  expect(readInputs(cwd).sort()).toEqual([...titles, 'shared task'].sort());
});

test('appendPhrases reads the file only once it has the lock, by whichever path', async () => {
  const cwd = createTestDirectory({ [SELECTION]: '[]' });
  const [file, link] = [path.join(cwd, SELECTION), path.join(cwd, 'link.json')];
  symlinkSync(file, link);
  const lock = await acquireFileLock(file);
  const appending = appendPhrases([
    { file, entries: [createEntry('by path')] },
    { file: link, entries: [createEntry('by link')] },
  ]);
  await delay(50);
  writeTree(cwd, { [SELECTION]: JSON.stringify([createEntry('by the holder')]) });
  lock[Symbol.dispose]();
  await appending;
  expect(readInputs(cwd)).toEqual(['by the holder', 'by path', 'by link']);
});

test('immediate decisions are written once, and earlier ones are saved while an answer is awaited', async () => {
  const entries = Array.from({ length: 50 }, (_, index) => ({ ...createEntry(`task ${index}`), confirmed: false }));
  const cwd = createProject();
  writeTree(cwd, { [SELECTION]: JSON.stringify(entries) });
  const countConfirmed = () => JSON.parse(readText(cwd, SELECTION)).filter(({ confirmed }) => confirmed).length;
  const observedCounts: number[] = [];
  await confirmPhrases(buildProjectContext(cwd, {}), {}, async ({ input }) => {
    if (input === 'task 40') await expect.poll(countConfirmed, { timeout: 20_000 }).toBe(40);
    observedCounts.push(countConfirmed());
    return 'confirm';
  });
  expect([[...new Set(observedCounts)], countConfirmed()]).toEqual([[0, 40], 50]);
});

test('a draft that a phrase file already has is not added again', async () => {
  const cwd = createProject();
  await harvestTitles(cwd, ['export the orders']);
  writeTree(cwd, { [SELECTION]: JSON.stringify([createEntry('Export the orders.')]) });
  await runCli(['eval', 'confirm', '--all'], { cwd });
  expect([readInputs(cwd), JSON.parse(readText(cwd, DRAFTS)).drafts]).toEqual([['Export the orders.'], []]);
});

test("a renamed skill's drafts are kept and reported", async () => {
  const cwd = createProject();
  await harvestTitles(cwd, ['export the orders']);
  renameSync(path.join(cwd, 'skills/alpha'), path.join(cwd, 'skills/gamma'));
  expect((await runCli(['eval', 'confirm', '--all'], { cwd })).stderr).toContain('outside this set: 1');
  expect(readText(cwd, DRAFTS)).toContain('export the orders');
});

test.each(['{"drafts": [{"input": 1}]}', '{"drafts": [], "drafts": []}'])('%s is not overwritten', async (text) => {
  const cwd = createProject();
  writeTree(cwd, { [DRAFTS]: text });
  expect(await harvestTitles(cwd, ['export the orders'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a valid list'),
  });
  expect(readText(cwd, DRAFTS)).toBe(text);
});

test('harvest refuses a ticket with a duplicate key', async () => {
  const cwd = createProject();
  writeTree(cwd, { 'ticket.json': formatTicket('second title').replace('{', '{"title": "first title",') });
  expect(await runCli(['eval', 'harvest', 'ticket.json'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"title" occurs twice'),
  });
});
