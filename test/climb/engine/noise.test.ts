import { expect, test, vi } from 'vitest';
import { runHoldout } from '../../../src/climb/engine/holdout.js';
import { measureNoise } from '../../../src/climb/engine/prove.js';
import { buildFullReport } from '../../../src/climb/run/report.js';
import { renderPage } from '../../../src/climb/state/page.js';
import { createScratchRepository, startScratchClimb } from '../scratch-repository.js';

/** Creates a check that adds the next value of `jitter` to the score. The values are stored outside the repository. */
function createNoisyCheck(...jitter: number[]) {
  const repo = createScratchRepository({ '../jitter': `${jitter.join('\n')}\n` });
  const check = 'next=$(head -n 1 ../jitter); tail -n +2 ../jitter > ../rest; mv ../rest ../jitter';
  return { repo, checks: [`${check}; echo $(( $(cat score) + \${next:-0} ))`] };
}
const SPREAD = [30, 0, -30, 5, -5, 0, 0, 10, -10, 0];
const renderReport = async (repo) => renderPage((await buildFullReport(repo.context)).page, 'text');

test('init repeats a cheap check, and recommends flags for its noise', async () => {
  const { repo, checks } = createNoisyCheck(...SPREAD);
  const { stdout, stderr } = await repo.cli('init', 'up', '--goal=g', '--direction=min', '--check', checks[0]!);
  expect(stdout).toMatch(/100 now[^]*Noise +a change under 90 can be luck/);
  expect(stderr).toMatch(/10 runs scored from 70 to 130.*under 90 is reverted.*--runs 5 --paired/);

  const relockResult = await repo.cli('relock', '--why', 'noise', '--min-gain', '90', '--runs', '5', '--paired');
  expect([relockResult.status, relockResult.stdout]).toEqual([0, expect.stringContaining('paired: no → yes')]);
});

test('reverts a gain within the noise, and reaches the bar with a larger one', async () => {
  const { repo, checks } = createNoisyCheck(...SPREAD, -60);
  await repo.init({ checks, target: '2x', holdout: 'sh -c "wc -l < ../jitter"', repeat: undefined });
  repo.write({ comment: '' });
  const noiseOnlyStep = await repo.cli('try', 'A comment');
  expect(noiseOnlyStep.stdout).toMatch(/^REVERTED step 1: scored 40, a gain of 60 is within the noise of 90/);
  expect(await repo.readSummary()).toMatchObject({ state: 'climbing', best: 100 });
  const report = await renderReport(repo);
  expect(noiseOnlyStep.stdout + report).not.toMatch(/x better|bar reached|What worked|moved with/i);

  expect((await repo.step(5, { idea: 'Real' })).state).toBe('bar-reached');
  expect(await renderReport(repo)).toMatch(/20x better[^]*Tried and reverted\n- A comment/);
});

test('an unattended run reverts a gain within the noise', async () => {
  const { repo, checks } = createNoisyCheck(...SPREAD, -20);
  await repo.init({ checks, repeat: undefined });
  const run = await repo.cli('run', '--proposer', 'touch comment', '--max-steps', '1', '--format', 'json');
  expect([run.status, run.json()]).toMatchObject([1, { kept: 0, noise: 90 }]);
});

test('the report accounts for noise that prove measures later', async () => {
  const { repo, checks } = createNoisyCheck(0, -20, 30, -30);
  await repo.init({ checks });
  await repo.step({ comment: '' });
  expect(await renderReport(repo)).toMatch(/1.2x better[^]*What worked/);
  await measureNoise(repo.context, { repeat: 2 });
  expect(await renderReport(repo)).not.toMatch(/x better|What worked/);
});

test('files that a check writes add no noise, and a failed sample is reported', async () => {
  const steady = createScratchRepository();
  const { climb, warnings } = await steady.init({
    checks: ['n=$(ls | wc -l); touch junk; echo $n'],
    repeat: undefined,
  });
  expect([climb.baseline, climb.noise, /nois/.test(warnings.join()), steady.notices.length]).toEqual([1, 0, false, 2]);

  const flaky = await createScratchRepository().init({ checks: ['mkdir ../once && cat score'], repeat: undefined });
  expect([flaky.climb.baseline, flaky.warnings.at(-1)]).toEqual([100, expect.stringContaining('run 2 gave no score')]);
});

test('a slow check runs twice, and init says that its noise is unknown', async () => {
  const repo = createScratchRepository({ '../runs': '' });
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + repo.read('../runs').length * 11_000);
  const started = repo.init({ checks: ['echo >> ../runs; cat score'], repeat: undefined });
  const { climb, warnings } = await started.finally(() => clock.mockRestore());
  expect([repo.read('../runs'), climb.noise]).toEqual(['\n\n', undefined]);
  expect(warnings.join()).toContain('noise is unknown');
});

test('a cold first run of a slow check is not the score to beat', async () => {
  const repo = createScratchRepository({ '../runs': '' });
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + repo.read('../runs').length * 11_000);
  const check = 'if [ -s ../runs ]; then cat score; else echo 900; fi; echo >> ../runs';
  await repo.init({ checks: [check], target: '2x', repeat: undefined }).finally(() => clock.mockRestore());
  expect(await repo.step({ comment: '' })).toMatchObject({ outcome: 'reverted', best: 100, state: 'climbing' });
});

test.each([
  ['min', 900, 80, 6],
  ['max', -90, 120, 6],
  ['max', 900, 120, 1400],
] as const)(
  'towards %s, a first run that is off by %s is noise only if it is better',
  async (direction, offset, score, noise) => {
    const { repo, checks } = createNoisyCheck(offset, 2, -2, 0, 1, -1, 0, 0, 0, 0);
    expect((await repo.init({ checks, direction, repeat: undefined })).climb.noise).toBe(noise);
    expect((await repo.step(score)).outcome).toBe(noise < 20 ? 'kept' : 'reverted');
  },
);

test.each([
  ['that agrees with itself', 'true', undefined, 3, /3 times in all.*--repeat 1/],
  ['that calls a model', 'sh grade.sh', undefined, 1, /called a model/],
  ['that only mentions eval', 'true || npx bxshef eval', undefined, 3, /^(?!.*called a model)/],
  ['that is paid, with --repeat', 'sh grade.sh', 2, 2, /^(?!.*called a model)/],
])('init and a check %s', async (_, command, repeat, runs, expectedMessage) => {
  const repo = createScratchRepository({ '../runs': '', 'grade.sh': ': > "$BXSHEF_MODEL_CALL_MARKER"' });
  const { warnings } = await repo.init({ checks: [`${command}; echo >> ../runs; cat score`], repeat });
  expect(repo.read('../runs')).toHaveLength(runs);
  expect([...repo.notices, ...warnings].join()).toMatch(expectedMessage);
});

/** Starts a climb whose score is multiplied by the simulated load in `../load`. */
const startClimbUnderLoad = (options) =>
  startScratchClimb(
    { checks: ['echo $(( $(cat score) * $(cat ../load) ))'], target: '2x', ...options },
    { '../load': '4' },
  );

test('a machine that becomes idle does not reach the bar for a paired climb; a real gain does', async () => {
  const repo = await startClimbUnderLoad({ paired: true });
  repo.write({ '../load': '1' });
  expect(await repo.step(99)).toMatchObject({ outcome: 'kept', best: 99, state: 'climbing' });
  const report = await renderReport(repo);
  expect(report).toContain('400 → 99, of which the commits account for 400 → 396');
  expect(report).not.toMatch(/x better|bar reached/);
  expect((await repo.step(50)).state).toBe('bar-reached');
});

test('a relock that measures the same commit lower is no gain', async () => {
  const repo = await startClimbUnderLoad({});
  repo.write({ '../load': '1' });
  const { stdout } = await repo.cli('relock', '--why', 'Again', '--repeat', '1');
  expect(stdout).toContain('The commits account for 400 → 400.');
  expect(stdout + (await renderReport(repo))).not.toMatch(/x better|bar reached/i);
});

test.each([
  ['min', '5', '2', 0, undefined, 'climbing'],
  ['max', '0.5', '0.8', 1, undefined, 'climbing'],
  ['max', '60', '80', 100, undefined, 'climbing'],
  ['max', '10', '20', 12, 12, 'climbing'],
  ['max', '10', '20', 12, undefined, 'holdout-disagrees'],
  ['max', '100', '150', 100, undefined, 'holdout-disagrees'],
  ['min', '5', '-2', 0, undefined, 'holdout-disagrees'],
] as const)('%s, %s → %s, with a holdout that stays at %s (perfect: %s), is %s', async (...row) => {
  const [direction, from, to, holdoutScore, perfectHoldout, state] = row;
  const repo = await startScratchClimb({ direction, holdout: `echo ${holdoutScore}`, perfectHoldout }, { score: from });
  await repo.step({ score: to });
  await runHoldout(repo.context, 'A look');
  expect((await repo.readSummary()).state).toBe(state);
});
