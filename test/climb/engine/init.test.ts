import { rmSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createTestDirectory } from '../../support/files.js';
import { openCheckout, createScratchRepository, startScratchClimb } from '../scratch-repository.js';

test('creates the branch, commits new locked files and keeps its state out of git', async () => {
  const repo = createScratchRepository();
  repo.write({ 'bench/check.sh': 'cat score' });
  const { climb } = await repo.init({ checks: ['sh bench/check.sh'], locks: ['bench'], target: '4x' });
  expect(climb).toMatchObject({ baseline: 100, best: 100, target: 25 });
  expect(repo.git('branch', '--show-current')).toBe('climb/up');
  expect(repo.git('diff', '--name-status', 'main', 'HEAD')).toBe('A\tbench/check.sh');
  expect(repo.getGitStatus()).toBe('');
  expect(repo.read('.belay/up/best.txt')).toBe('100\n');
  expect(repo.read('.belay/up/card.md')).toContain('100 now, bar 25');
  expect(repo.has('.belay/up/notes.md')).toBe(true);
});

test("recreates the state directory's ignore file if it is missing, and otherwise never rewrites it", async () => {
  const repo = await startScratchClimb();
  rmSync(repo.path('.belay/.gitignore'));
  await repo.step(90);
  expect([repo.git('ls-files'), repo.getGitStatus()]).toEqual(['score', '']);
  utimesSync(repo.path('.belay/.gitignore'), 0, 0);
  await repo.step(80);
  expect(statSync(repo.path('.belay/.gitignore')).mtimeMs).toBe(0);
});

test('a factor multiplies when higher is better, and --here stays on the branch', async () => {
  const repo = await startScratchClimb({ direction: 'max', target: '1.5x', here: true });
  expect(await repo.step(150)).toMatchObject({ target: 150, state: 'bar-reached', branch: 'main' });
  expect(repo.git('branch', '--format=%(refname:short)')).toBe('main');
});

test.each([
  ['an edit', { score: '7\n' }, {}, /uncommitted changes: score/],
  ['an edit under a lock', { score: '7\n' }, { locks: ['score'] }, /uncommitted changes: score/],
  ['a new file outside the locks', { new: '' }, {}, /uncommitted changes: new/],
  ['a failing guard', { 't/a': '' }, { locks: ['t'], guards: ['echo why; false'] }, /guard .* status 1.\n.*\nwhy/],
  ['a crashing check', {}, { checks: ['touch junk; exit 3'] }, /status 3/],
  ['a crashing holdout', {}, { holdout: 'exit 3' }, /holdout exited/],
  ['a check that writes under a lock', { 't/a': '' }, { locks: ['t'], checks: ['touch t/b; echo 1'] }, /t\/b \(added/],
  ['a factor of nothing', {}, { checks: ['echo 0'], target: '2x' }, /no meaning/],
])('rejects %s and changes nothing', async (_condition, files, options, message) => {
  const repo = createScratchRepository();
  repo.write(files);
  const before = repo.git('status', '--porcelain', '-uall');
  await expect(repo.init(options)).rejects.toThrow(message);
  expect(repo.git('status', '--porcelain', '-uall')).toBe(before);
  expect(repo.git('branch')).toBe('* main');
  expect(repo.has('.belay/up')).toBe(false);
});

test('reports the cause for each invalid option', async () => {
  const repo = createScratchRepository({ 'sub/a': '' });
  repo.git('branch', 'climb/taken');
  for (const [options, message] of [
    [{ name: '../out' }, /cannot name a climb/],
    [{ name: 'a.lock' }, /cannot name a climb/],
    [{ name: 'taken' }, /already has the branch climb\/taken/],
    [{ goal: ' ' }, /--goal is empty/],
    [{ checks: [] }, /no check/],
    [{ guards: [''] }, /--guard is empty/],
    [{ scorePattern: '(' }, /--score is not valid/],
    [{ scorePattern: 'failed' }, /captures nothing/],
    [{ target: '0.5x' }, /not a bar/],
    [{ target: '1,5' }, /not a bar/],
    [{ minGain: '-1' }, /not a gain/],
    [{ runs: 0 }, /--runs is 0/],
    [{ timeoutSeconds: 0 }, /--timeout is 0/],
    [{ maxSteps: 1.5 }, /steps is 1.5/],
    [{ maxHours: -1 }, /hours is -1/],
    [{ locks: ['tests/*.php'] }, /does not exist/],
    [{ locks: ['.'] }, /own state/],
    [{ repos: ['nowhere'] }, /no directory/],
    [{ repos: ['sub'] }, /in the climb already/],
  ] as const) {
    await expect(repo.init(options), JSON.stringify(options)).rejects.toThrow(message);
  }
});

test('requires a repository with a commit, and an unused name', async () => {
  const checkout = openCheckout(createTestDirectory());
  await expect(checkout.init()).rejects.toMatchObject({ nextStep: expect.stringContaining('git init') });
  checkout.git('init');
  await expect(checkout.init()).rejects.toThrow(/no commit/);
  await expect((await startScratchClimb()).init()).rejects.toThrow(/already exists/);
});

test('warns about a missing guard, unlocked inputs and a bar that is already met', async () => {
  const repo = createScratchRepository({ 'check.sh': 'cat score', 'data/a': '' });
  repo.write({ '.belay/up/holdout/case': '' });
  const { warnings } = await repo.init({ checks: ['sh check.sh'], locks: ['data'], target: '100' });
  expect(warnings).toEqual([
    expect.stringContaining('No --guard'),
    expect.stringContaining('check.sh gives a score but is not under a --lock'),
    expect.stringContaining('.belay/up/holdout is not under'),
    expect.stringContaining('meets the bar already'),
  ]);
});
