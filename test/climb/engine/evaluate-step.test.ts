import { createServer } from 'node:http';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { initClimb } from '../../../src/climb/engine/init.js';
import { measureNoise } from '../../../src/climb/engine/prove.js';
import { relockClimb } from '../../../src/climb/engine/relock.js';
import { ENV, createScratchRepository, startScratchClimb } from '../scratch-repository.js';

const COUNT_RUN = 'echo >> ../runs';
const CALL_MODEL = ': > "${BXSHEF_MODEL_CALL_MARKER:-/dev/null}"';
const SUM = 'echo $(( $(cat score) + $(cat vendor/cost) ))';
const VENDOR = { '.gitignore': 'vendor/\n', 'vendor/cost': '100', '../runs': '' };

test('an edit to an ignored file is no gain in that step or a later one, and does not mask a real gain', async () => {
  const repo = await startScratchClimb({ checks: [SUM] }, VENDOR);
  const patched = await repo.step({ 'vendor/cost': '10', comment: '' });
  expect(patched).toMatchObject({ outcome: 'reverted', best: 200, reason: expect.stringContaining('vendor/cost') });
  expect((await repo.step({ comment: '' })).outcome).toBe('reverted');
  expect(await repo.step(90)).toMatchObject({ outcome: 'kept', against: 110, score: 100 });
});

test('an edit to a hidden file is no gain', async () => {
  const repo = await startScratchClimb({}, {});
  repo.git('update-index', '--assume-unchanged', 'score');
  expect(await repo.step({ score: '1', comment: '' })).toMatchObject({ outcome: 'reverted', best: 100 });
});

test('a step that needs a new ignored file is reverted', async () => {
  const repo = await startScratchClimb({ checks: ['sh run'] }, { ...VENDOR, run: 'echo 100' });
  const step = await repo.step({ 'vendor/fast.sh': 'echo 1', run: '. ./vendor/fast.sh' });
  expect(step).toMatchObject({ outcome: 'reverted', reason: expect.stringContaining('vendor/fast.sh') });
  expect((await repo.step({ run: 'echo 1 > vendor/fast.sh; cat vendor/fast.sh' })).outcome).toBe('kept');
});

test.each([
  ['dist/util.js', './util.js', 'kept'],
  ['dist/util.js', '../dist/util.js', 'reverted'],
  ['src/util.json', './util.json', 'reverted'],
  ['dist/table.json', 'table.json', 'reverted'],
])('after the ignored %s has changed, a step that imports %s is %s', async (ignoredFile, specifier, outcome) => {
  const repo = await startScratchClimb({}, { '.gitignore': 'dist/\n*.json\n', 'src/util.ts': '' });
  const step = await repo.step({ score: '90', [ignoredFile]: '1', 'src/main.ts': `import '${specifier}';` });
  expect(step.outcome).toBe(outcome);
});

test('with unchanged ignored files a step runs the check once', async () => {
  const repo = await startScratchClimb({ checks: [`${COUNT_RUN}; ${SUM}`] }, VENDOR);
  await repo.step(90);
  expect(repo.read('../runs')).toHaveLength(2);
});

test('a paid check is repeated only by prove, and accepts its own cache but no other ignored edit', async () => {
  const check = `${COUNT_RUN}; ${CALL_MODEL}; echo >> vendor/cache; ${SUM}`;
  const repo = await startScratchClimb({ checks: [check], repeat: undefined }, VENDOR);
  await expect(repo.step(110)).rejects.toThrow('noise is unknown');
  expect(repo.read('../runs')).toHaveLength(1);
  await measureNoise(repo.context, { repeat: 2 });
  expect([(await repo.step({})).outcome, (await repo.step(90)).outcome]).toEqual(['reverted', 'kept']);
  await expect(repo.step({ 'vendor/cost': '1', comment: '' })).rejects.toThrow('can move the score: vendor/cost.');
  expect(repo.read('../runs')).toHaveLength(5);
});

test('an unattended run calls no proposer while the noise of a paid check is unknown', async () => {
  const repo = await startScratchClimb({ checks: [`${CALL_MODEL}; cat score`], repeat: undefined });
  const { status } = await repo.cli('run', '--proposer', 'touch ../asked', '--max-steps', '1');
  expect([status, repo.has('../asked')]).toEqual([2, false]);
  await relockClimb(repo.context, { why: 'A threshold', minGain: '5' });
  expect((await repo.step(90)).outcome).toBe('kept');
});

test('a check that calls an API without bxshef runs once', async () => {
  let requestCount = 0;
  const server = createServer((_, response) => {
    requestCount++;
    setTimeout(() => response.end('7\n'), 1500);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const env = { ...ENV, OPENAI_API_KEY: 'made-up', OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}` };
  const options = { name: 'up', goal: 'g', direction: 'min', checks: ['curl -s "$OPENAI_BASE_URL"'] } as const;
  const { climb } = await initClimb({ cwd: createScratchRepository().dir, env }, options);
  expect([climb.baseline, climb.settings.isPaid, requestCount]).toEqual([7, true, 1]);
});

test('the first gain of a slow check measures its noise', async () => {
  const repo = createScratchRepository({ '../runs': '' });
  const getTime = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => getTime() + repo.read('../runs').length * 11_000);
  onTestFinished(() => clock.mockRestore());
  const check = `${COUNT_RUN}; echo $(( $(cat score) - ($(wc -l < ../runs) > 2) * ($(wc -l < ../runs) + 1) % 3 * 4 ))`;
  await repo.init({ checks: [check], repeat: undefined });
  expect(await repo.step({ comment: '' })).toMatchObject({ outcome: 'reverted', score: 96, noise: 12 });
  expect((await repo.step(50)).outcome).toBe('kept');
  expect(repo.read('../runs')).toHaveLength(8);
});

test('the noise is measured again after the score has shrunk', async () => {
  const check = `${COUNT_RUN}; echo $(( $(cat score) * (100 + $(wc -l < ../runs) % 2 * 10) ))`;
  const repo = await startScratchClimb({ checks: [check], repeat: 4 }, { '../runs': '' });
  expect(await repo.step(10)).toMatchObject({ outcome: 'kept', noise: 1500 });
  expect(await repo.step(5)).toMatchObject({ outcome: 'kept', noise: 75 });
});
