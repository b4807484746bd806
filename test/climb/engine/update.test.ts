import { describe, expect, test } from 'vitest';
import { runHoldout } from '../../../src/climb/engine/holdout.js';
import { measureNoise } from '../../../src/climb/engine/prove.js';
import { readClimbView } from '../../../src/climb/engine/read.js';
import { relockClimb } from '../../../src/climb/engine/relock.js';
import { raiseBar, recordReview, setBudget } from '../../../src/climb/engine/update.js';
import { renderPage } from '../../../src/climb/state/page.js';
import { buildReportPage } from '../../../src/climb/formats/report.js';
import { POLL_OPTIONS, createScratchRepository, startScratchClimb } from '../scratch-repository.js';

const renderReport = async (repo, format: 'text' | 'markdown' = 'text') =>
  renderPage(buildReportPage(await readClimbView(repo.context)), format);
const readHeadline = async (repo) => (await renderReport(repo)).split('\n')[0];

test('reports PLATEAU after five steps, allows five more after a review, and reports STUCK after a second review', async () => {
  const repo = await startScratchClimb();
  let steps = 0;
  const tryFiveStepsWithoutGain = async () => {
    const states = [];
    for (let count = 0; count < 5; count++)
      states.push((await repo.step({ [`f${count}`]: `${steps++}` }, { fix: count === 2 })).state);
    return states;
  };
  const endingInPlateau = [...Array(4).fill('climbing'), 'plateau'];
  expect(await tryFiveStepsWithoutGain()).toEqual(endingInPlateau);
  expect(await readHeadline(repo)).toBe('Climb up: needs you');
  await recordReview(repo.context, 'The parser');
  expect(await tryFiveStepsWithoutGain()).toEqual(endingInPlateau);
  await recordReview(repo.context, 'The disk');
  expect(await renderReport(repo)).toMatch(/^Climb up: stuck\n[^]*Remove the blocker: The disk/);
  expect((await repo.step(90)).state).toBe('climbing');
  await recordReview(repo.context, 'After a gain');
  expect((await repo.readSummary()).state).toBe('climbing');
});

test('an exhausted budget rejects a step and keeps the edit, until the budget is extended', async () => {
  const repo = await startScratchClimb({ maxSteps: 1 });
  expect((await repo.step(101)).state).toBe('budget-used');
  await expect(repo.step(90)).rejects.toThrow(/Budget used/);
  expect(await readHeadline(repo)).toBe('Climb up: budget used');
  await setBudget(repo.context, { steps: 2 });
  expect(await repo.step({})).toMatchObject({ best: 90, state: 'climbing' });
  expect((await repo.step(80)).state).toBe('budget-used');
  await setBudget(repo.context, { hours: 1e-6 });
  await expect.poll(async () => (await repo.readSummary()).state, POLL_OPTIONS).toBe('budget-used');
  await setBudget(repo.context, { hours: 1 });
  expect((await repo.readSummary()).state).toBe('climbing');
});

test('the bar only gets harder, and the headline says that it moved', async () => {
  const repo = await startScratchClimb({ target: '2x' });
  await repo.step(40);
  expect(await readHeadline(repo)).toBe('Climb up: bar reached');
  for (const bar of ['50', '60'])
    await expect(raiseBar(repo.context, { bar, why: 'Easier' })).rejects.toThrow(/not harder/);
  await raiseBar(repo.context, { bar: '2x', why: 'More' });
  expect(await repo.readSummary()).toMatchObject({ target: 20, state: 'climbing' });
  await repo.step(20);
  expect(await renderReport(repo)).toContain(
    'Climb up: bar reached (bar changed)\n\n100 → 20, 5x better (bar 20, met at step 2)',
  );
});

describe('the holdout', () => {
  const startClimbWithHoldout = () => startScratchClimb({ target: '50', holdout: 'sh held' }, { held: 'echo 70' });

  test('runs at the bar and not before', async () => {
    const repo = await startClimbWithHoldout();
    expect((await repo.step({ score: '60', held: 'echo 65' })).holdout).toEqual({ baseline: 70, latest: null });
    expect(await repo.step(50)).toMatchObject({ state: 'bar-reached', holdout: { latest: 65 } });
    expect(await renderReport(repo)).toContain('70 → 65, moved with the score');
  });

  test.each([
    ['echo 70', 'holdout disagrees'],
    ['echo 71', 'holdout disagrees'],
    ['echo 1; exit 1', 'needs you'],
  ])('"%s" at the bar is not a win: %s', async (holdoutCommand, headline) => {
    const repo = await startClimbWithHoldout();
    expect(await repo.step({ score: '1', held: holdoutCommand })).toMatchObject({
      outcome: 'kept',
      state: 'holdout-disagrees',
    });
    expect(await readHeadline(repo)).toBe(`Climb up: ${headline}`);
  });

  test('that had no miss at the start disagrees only by a loss', async () => {
    const repo = await startScratchClimb({ target: '50', holdout: 'sh held', perfectHoldout: 0 }, { held: 'echo 0' });
    expect((await repo.step(50)).state).toBe('bar-reached');
    expect((await repo.step({ score: '40', held: 'echo 1' })).state).toBe('holdout-disagrees');
  });

  test('can run before the bar is reached, on the best commit only', async () => {
    const repo = await startClimbWithHoldout();
    await runHoldout(repo.context, 'Nothing gained yet');
    expect((await repo.readSummary()).state).toBe('climbing');
    await repo.step(90);
    await runHoldout(repo.context, 'A look');
    expect((await repo.readSummary()).state).toBe('holdout-disagrees');
    repo.write({ held: 'echo 1' });
    await expect(runHoldout(repo.context, 'A peek')).rejects.toThrow(/uncommitted/);
    await expect(runHoldout((await startScratchClimb()).context, 'None')).rejects.toThrow(/no holdout/);
  });

  test.each(['.belay/up/holdout/run', 'bench/held'])(
    'is measured on the first commit again when %s changes',
    async (file) => {
      const repo = createScratchRepository();
      repo.write({ [file]: 'cat score' });
      await repo.init({ target: '50', holdout: `sh ./${file}`, locks: [file] });
      await repo.step(50);
      repo.write({ [file]: 'echo $(( $(cat score) * 3 ))' });
      await relockClimb(repo.context, { why: 'More cases', repeat: 1 });
      expect(await repo.readSummary()).toMatchObject({ state: 'bar-reached', holdout: { baseline: 300, latest: 150 } });
      expect([repo.getGitStatus(), repo.notices]).toEqual(['', []]);
    },
  );
});

describe('relock', () => {
  test('commits a new test, measures again and marks the headline', async () => {
    const repo = await startScratchClimb({ checks: ['ls tests | wc -l'], locks: ['tests'] }, { 'tests/a': '' });
    repo.write({ 'tests/b': '', score: 'unrelated' });
    await expect(relockClimb(repo.context, { why: 'Found a bug' })).rejects.toThrow('uncommitted changes: score.');
    repo.git('checkout', 'score');
    const { entry } = await relockClimb(repo.context, { why: 'Found a bug' });
    expect(entry).toMatchObject({ before: 1, score: 2, changes: ['locked files: tests/b (added)'] });
    expect([repo.getGitStatus(), repo.read('.belay/up/best.txt').trim()]).toEqual(['', '2']);
    expect(await readHeadline(repo)).toBe('Climb up: needs you (check changed)');
  });

  test('adopts a git revert; until then the report does not claim the bar', async () => {
    const repo = await startScratchClimb({ target: '50' });
    await repo.step(50, { idea: 'Risky' });
    repo.git('revert', '--no-edit', 'HEAD');
    expect(await renderReport(repo)).toMatch(/^Climb up: needs you\n[^]*has moved since it was measured/);
    const { entry } = await relockClimb(repo.context, { why: 'It broke X' });
    expect(entry).toMatchObject({ score: 100, adopted: [expect.stringContaining('Revert "Risky"')] });
    expect(await repo.step(90)).toMatchObject({ outcome: 'kept', state: 'climbing' });
  });

  test('changes the settings, logs each change, and refuses a set that fails', async () => {
    const repo = await startScratchClimb({ guards: ['true', ':'] }, { other: '10', cases: '' });
    await expect(relockClimb(repo.context, { why: 'x', guards: ['false'] })).rejects.toThrow(/guard "false"/);
    await expect(relockClimb(repo.context, { why: 'x', dropGuards: ['typo'] })).rejects.toThrow(/no guard "typo"/);
    const options = {
      checks: ['cat other'],
      guards: ['[ ! -e bad ]'],
      dropGuards: [':'],
      locks: ['./cases'],
      runs: 3,
      minGain: '20%',
    };
    expect((await relockClimb(repo.context, { why: 'Finer', ...options })).entry.changes).toEqual([
      'check: "cat score" → "cat other"',
      'guards: "true", ":" → "true", "[ ! -e bad ]"',
      'locks: none → "cases"',
      'runs: 1 → 3',
      'min-gain: 0 → 20%',
      'locked files: cases (added)',
    ]);
    expect(repo.read('.belay/up/log.md')).toContain('runs: 1 → 3');
    expect((await repo.step({ other: '9' })).reason).toContain('--min-gain 20%');
    expect((await repo.step({ other: '1', bad: '' })).reason).toContain('guard');
    await expect(repo.step({ other: '1', cases: 'x' })).rejects.toThrow(/Locked files differ/);
  });
});

test('the report lists the three largest gains in order, and escapes ideas in Markdown', async () => {
  const repo = await startScratchClimb();
  for (const [score, idea] of [
    [99, 'tiny'],
    [94, 'fair'],
    [74, '<b>big</b> | *x*'],
    [72, 'small'],
  ] as const)
    await repo.step(score, { idea });
  const text = await renderReport(repo);
  expect(text).toContain(
    'What worked\n- <b>big</b> | *x*: -20 (step 3)\n- fair: -5 (step 2)\n- small: -2 (step 4)\n\n',
  );
  expect(text).not.toContain('Tried and reverted');
  for (const markdown of [await renderReport(repo, 'markdown'), repo.read('.belay/up/log.md')]) {
    expect(markdown).toContain('&lt;b&gt;big&lt;/b&gt; \\| \\*x\\*');
  }
});

test('prove measures the drift and recommends a minimum gain above it', async () => {
  const next = 'head -n 1 queue; tail -n +2 queue > rest; mv rest queue';
  const repo = await startScratchClimb({ checks: [next], minGain: '4' }, { queue: '100\n104\n98\n' });
  const noisy = await measureNoise(repo.context, { repeat: 3 });
  expect(noisy).toMatchObject({ scores: [100, 104, 98], drift: 6, driftPercent: 6, minGain: 9, covered: true });
  expect(noisy.secondsPerStep).toBeGreaterThan(0);
  expect(repo.getGitStatus()).toBe('');
  await expect(measureNoise(repo.context, { repeat: 4 })).rejects.toThrow(/Run 4 gave no score/);
  const steady = await measureNoise(createScratchRepository().context, { repeat: 2, checks: ['cat score'] });
  expect(steady).toMatchObject({ drift: 0, minGain: 0, covered: null });
});
