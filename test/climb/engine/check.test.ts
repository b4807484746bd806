import { expect, test, vi } from 'vitest';
import { ClimbCheck } from '../../../src/climb/engine/check.js';
import { DEFAULT_SETTINGS } from '../../../src/climb/state/settings.js';
import { createTestDirectory } from '../../support/files.js';
import { ENV, isRunning, POLL_OPTIONS, openCheckout } from '../scratch-repository.js';

async function measureChecks(checks: string[], options = {}, cwd = createTestDirectory()) {
  const settings = { ...DEFAULT_SETTINGS, checks, ...options };
  return (await ClimbCheck.open({ cwd, env: ENV }, { name: 'up', settings })).measure();
}

test.each([
  ['echo 3; echo 4.5; echo', 4.5],
  ["printf ' -2e1 \\r\\n'", -20],
  ['echo 7; echo 9 > /dev/stderr', 7],
  ["printf '\\033[31m12\\033[0m'", 12],
  ['yes noise noise noise noise noise | head -c 20000000; echo; echo 5', 5],
  ['echo 0; exit 1', null],
  ['echo 12 ms', null],
  ['echo 1,5', null],
  ['echo 0x10', null],
  ['echo 1e999', null],
  ['echo NaN', null],
  ['true', null],
])('the last line of %s scores %s', async (check, score) => {
  expect((await measureChecks([check])).score).toBe(score);
});

test.each([
  ['echo 9 failed; echo 3 failed; echo done; exit 1', 3],
  ['echo "2 failed, 5 passed, 1 error"; exit 2', 3],
  ['echo 4 failed >&2; exit 1', 4],
  ['echo 2 failed; yes | head -c 400000; exit 1', 2],
  ['echo 12 passed', 0],
  ['echo syntax trouble; exit 1', null],
  ['no-such-program', null],
  ['echo 0 failed; kill -9 $$', null],
  ["echo 0 failed; sh -c 'kill -SEGV $$'; exit $?", null],
])('with --score, %s scores %s', async (check, score) => {
  expect((await measureChecks([check], { scorePattern: '(\\d+) (?:failed|error)' })).score).toBe(score);
});

test('sums the capture groups that matched, and rejects one that is not a number', async () => {
  const scorePattern = 'Errors: (\\w+)(?:, Failures: (\\d+))?';
  expect((await measureChecks(['echo Errors: 2, Failures: 5'], { scorePattern })).score).toBe(7);
  expect((await measureChecks(['echo Errors: 2'], { scorePattern })).score).toBe(2);
  expect((await measureChecks(['echo Errors: many'], { scorePattern })).failure).toContain('not a number');
});

test('runs checks concurrently and sums them; one crash gives no score', async () => {
  const buildBarrierCommand = (ownMarker: string, otherMarker: string) =>
    `touch ${ownMarker}; until [ -e ${otherMarker} ]; do sleep 0.01; done`;
  expect(
    (await measureChecks([`${buildBarrierCommand('a', 'b')}; echo 0.1`, `${buildBarrierCommand('b', 'a')}; echo 0.2`]))
      .score,
  ).toBe(0.3);
  expect((await measureChecks(['echo 1', 'false'])).score).toBeNull();
});

test('several runs give their median, unless one crashes', async () => {
  const next = 'head -n 1 queue; tail -n +2 queue > rest; mv rest queue';
  expect(await measureChecks([next], { runs: 3 }, createTestDirectory({ queue: '9\n1\n4\n' }))).toEqual({
    score: 4,
    output: '4\n',
  });
  expect((await measureChecks([next], { runs: 2 }, createTestDirectory({ queue: '9\n2\n' }))).score).toBe(5.5);
  expect((await measureChecks([next], { runs: 3 }, createTestDirectory({ queue: '1\noops\n1\n' }))).score).toBeNull();
});

test('a timeout gives no score, and kills children that ignore SIGTERM or left the process group', async () => {
  const checkout = openCheckout(createTestDirectory({ pids: '' }));
  const spawnDetachedCode = `require('child_process').spawn('sleep', ['300'], { detached: true }).pid`;
  const check = `echo 0 failed; (trap '' TERM; sleep 300 & echo $! >> pids); node -e "console.log(String(${spawnDetachedCode}))" >> pids`;
  const pendingScore = measureChecks([check], { timeoutSeconds: 600, scorePattern: '(\\d+) failed' }, checkout.dir);
  await expect.poll(() => checkout.read('pids'), POLL_OPTIONS).toMatch(/^\d+\n\d+\n$/);
  // Trigger the timeout only after the children have started, however long that takes.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 600_000);
  const result = await pendingScore.finally(() => clock.mockRestore());
  expect(result).toMatchObject({ score: null, failure: expect.stringContaining('timed out after 600 s') });
  const pids = checkout.read('pids').trim().split('\n').map(Number);
  await expect.poll(() => pids.filter(isRunning), POLL_OPTIONS).toEqual([]);
});

test('a timeout uses the real clock', async () => {
  expect((await measureChecks(['sleep 300; echo 1'], { timeoutSeconds: 0.1 })).failure).toContain(
    'timed out after 0.1 s',
  );
});

test('a process left in the background neither delays the score nor outlives it', async () => {
  const { score } = await measureChecks(['sleep 300 & echo $!']);
  expect(score).toBeGreaterThan(1);
  await expect.poll(() => isRunning(score!), POLL_OPTIONS).toBe(false);
});
