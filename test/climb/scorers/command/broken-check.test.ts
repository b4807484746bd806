import { expect, test } from 'vitest';
import { relockClimb } from '../../../../src/climb/engine/relock.js';
import { createScratchRepository, startScratchClimb } from '../../scratch-repository.js';

const TIMING_CHECK = { checks: ['sh run'], scorePattern: 'time: ([\\d.]*) ms', target: '2x' };
const FAILURE_COUNT_CHECK = { checks: ['sh run'], scorePattern: '(\\d+) failed' };

test('reverts a step whose check aborts with status 0, and prints its output', async () => {
  const repo = createScratchRepository({ 'b.php': '<?php echo "time: 100 ms\\n";' });
  const flags = ['--goal=g', '--check=php b.php', '--score=time: ([\\d.]+) ms', '--direction=min', '--target=2x'];
  expect((await repo.cli('init', 's', ...flags)).stdout).toContain('no match is no score');
  repo.write({ 'b.php': '<?php die("DB connection failed");' });
  const { status, stdout } = await repo.cli('try', 'Break it');
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^REVERTED step 1: no score.*\n.*DB connection failed/)]);
  expect(await repo.readSummary()).toMatchObject({ best: 100, state: 'climbing' });
});

test.each(['echo time: 1.2 s', 'true', 'echo "time:  ms"', 'echo 0'])(
  '"%s" gives no score, not a time of 0',
  async (run) => {
    const repo = await startScratchClimb(TIMING_CHECK, { run: 'echo time: 100 ms' });
    expect(await repo.step({ run })).toMatchObject({ outcome: 'reverted', score: null, best: 100 });
  },
);

test('does not confirm a gain when the holdout prints no score', async () => {
  const repo = await startScratchClimb(
    { ...TIMING_CHECK, holdout: 'sh held' },
    { run: 'echo time: 100 ms', held: 'echo 70' },
  );
  const { state, holdout } = await repo.step({ run: 'echo time: 9 ms', held: 'echo No database' });
  expect([state, holdout]).toMatchObject(['holdout-disagrees', { latest: null }]);
});

test.each([
  ['the baseline failed', 'echo 3 failed; exit 1', {}, 0],
  ['the bar is 0', 'echo 3 failed', { target: '0' }, 0],
  ['the user chose so', 'echo 3 failed', { noMatch: 'zero' }, 0],
  ['the user chose otherwise', 'echo 3 failed; exit 1', { noMatch: 'no-score', target: '0' }, null],
] as const)('applies the no-match rule when %s', async (_condition, run, options, score) => {
  const repo = await startScratchClimb({ ...FAILURE_COUNT_CHECK, ...options }, { run });
  expect((await repo.step({ run: 'echo all passed' })).score).toBe(score);
  expect(repo.notices.join().includes('NO MATCH')).toBe(score === 0);
  expect(repo.read('.belay/up/card.md')).toContain(score === 0 ? 'no match scores 0' : 'no match is no score');
});

test('each of several checks has its own rule', async () => {
  const files = { run: 'echo 3 failed; exit 1', other: 'echo 2 failed' };
  const repo = await startScratchClimb({ ...FAILURE_COUNT_CHECK, checks: ['sh run', 'sh other'] }, files);
  expect((await repo.step({ other: 'true' })).score).toBeNull();
  expect(await repo.step({ run: 'echo 3 passed' })).toMatchObject({ outcome: 'kept', score: 2 });
});

test('warns about a baseline with no match, even when init then fails', async () => {
  const repo = createScratchRepository({ run: 'echo Time: 100 ms' });
  await expect(repo.init(TIMING_CHECK)).rejects.toThrow(/no line that matches.*no summary/);
  await expect(repo.init({ ...TIMING_CHECK, noMatch: 'zero' })).rejects.toThrow('no meaning');
  expect(repo.notices).toEqual([expect.stringMatching(/^NO MATCH.*typo/)]);
  await expect(repo.init({ ...TIMING_CHECK, noMatch: 'no-score' })).rejects.toThrow(
    /no line that matches[^]*Time: 100 ms/,
  );
  await expect(repo.init({ noMatch: 'zero' })).rejects.toThrow('--no-match is about --score');
});

test('relock rejects a check with no match until --no-match is changed', async () => {
  const repo = await startScratchClimb(TIMING_CHECK, { run: 'echo time: 100 ms' });
  const runRelock = (change = {}) => relockClimb(repo.context, { why: 'x', repeat: 1, ...change });
  await expect(runRelock({ checks: ['echo typo'] })).rejects.toThrow('no line that matches');
  repo.commit({ run: 'echo nothing to time' });
  await expect(runRelock()).rejects.toThrow('no line that matches');
  expect((await runRelock({ noMatch: 'zero' })).entry).toMatchObject({
    score: 0,
    changes: [expect.stringContaining('→ zero')],
  });
});

test('reverts a step whose previously successful check prints a better number and then crashes', async () => {
  const repo = await startScratchClimb(
    { checks: ['sh score'], scorePattern: 'time: (\\d+)' },
    { score: 'echo time: 100' },
  );
  for (const status of [1, 255]) {
    const step = await repo.step({ score: `echo time: 0; exit ${status}` });
    expect(step).toMatchObject({
      outcome: 'reverted',
      score: null,
      reason: expect.stringContaining(`status ${status}`),
    });
  }
  // After a relock accepts failing tests, fewer failures is a gain.
  repo.commit({ score: 'echo time: 103; exit 1' });
  await relockClimb(repo.context, { why: 'New tests', repeat: 1 });
  expect((await repo.step({ score: 'echo time: 102; exit 1' })).outcome).toBe('kept');
});

test('grep -c still counts down to 0', async () => {
  const repo = await startScratchClimb({ checks: ['grep -c 1 score'], scorePattern: '(\\d+)' });
  expect(await repo.step(2)).toMatchObject({ outcome: 'kept', score: 0 });
});

test.each([
  ['true', null],
  ['echo Starting', null],
  ['echo Starting; echo ok 1 - first', null],
  ['echo 0 passed', null],
  ['echo Starting; echo ok 1 - first; echo 3 passed', 0],
  ["echo 'OK (3 tests, 5 assertions)'", 0],
  ['echo Все тесты пройдены', 0],
])('after a failing baseline, "%s" scores %s, whatever the bar', async (run, score) => {
  for (const target of [undefined, '0']) {
    const failingCommand = 'echo Starting; echo ok 1 - first; echo 2 failed; exit 1';
    const repo = await startScratchClimb({ ...FAILURE_COUNT_CHECK, target }, { run: failingCommand });
    expect((await repo.step({ run })).score).toBe(score);
  }
});

test('a pattern that backtracks times out, and the edit stays', async () => {
  const repo = await startScratchClimb({ checks: ['cat score'], scorePattern: '^(\\d+)+$' });
  await expect(repo.step({ score: `${'1'.repeat(60)}x` })).rejects.toThrow('timed out');
  expect(repo.getGitStatus()).toContain('score');
});
