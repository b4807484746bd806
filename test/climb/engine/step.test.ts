import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { relockClimb } from '../../../src/climb/engine/relock.js';
import { restoreStep } from '../../../src/climb/engine/restore.js';
import { tryStep } from '../../../src/climb/engine/step.js';
import { createScratchRepository, startScratchClimb, createTwoRepositories } from '../scratch-repository.js';

test('commits a gain, reverts a loss, a tie and a crash, and stores the outputs', async () => {
  const repo = await startScratchClimb();
  expect(await repo.step(90, { idea: 'Cache it' })).toMatchObject({ outcome: 'kept', best: 90 });
  expect(repo.git('log', '-1', '--format=%B')).toBe('Cache it\n\nStep 1 of the climb up: 100 -> 90.');
  expect(await repo.step({ other: '' })).toMatchObject({ outcome: 'reverted', reason: 'no better than 90' });
  expect(await repo.step({ score: 'boom' })).toMatchObject({ outcome: 'reverted', score: null });
  expect(await repo.step(95)).toMatchObject({ outcome: 'reverted', score: 95, best: 90, steps: 4, kept: 1 });
  expect(['score', '.belay/up/best.txt', '.belay/up/last.txt'].map(repo.read)).toEqual(['90\n', '90\n', '95\n']);
  expect(repo.read('.belay/up/log.md')).toContain('| step 4 | reverted | 95 | An idea: worse than 90 |');
  expect(repo.getGitStatus()).toBe('');
});

test('a failing guard reverts a win, and its output is kept', async () => {
  const repo = await startScratchClimb({ guards: ['true', 'if [ -e bad ]; then echo API broke; exit 1; fi'] });
  expect(await repo.step({ score: '1', bad: '' })).toMatchObject({ outcome: 'reverted', score: 1, best: 100 });
  expect(repo.read('.belay/up/last.txt')).toContain('API broke\n');
});

test.each([
  ['5', 95.5, 95],
  ['10%', 90.1, 90],
  ['0.1', 99.95, 99.9],
])('--min-gain %s rejects %s and accepts %s', async (minGain, rejectedScore, acceptedScore) => {
  const repo = await startScratchClimb({ minGain });
  expect((await repo.step(rejectedScore)).reason).toContain('under --min-gain');
  expect((await repo.step(acceptedScore)).outcome).toBe('kept');
});

test('--fix keeps a repair that holds the score', async () => {
  const exact = await startScratchClimb();
  expect(await exact.step({ repair: '' }, { fix: true })).toMatchObject({ outcome: 'kept', gained: false });
  expect((await exact.step(101, { fix: true })).outcome).toBe('reverted');
});

test.each([false, true])('consecutive fixes cannot lose more than the minimum gain (paired: %s)', async (paired) => {
  const noisy = await startScratchClimb({ minGain: '3', paired });
  expect(await noisy.step(102, { fix: true })).toMatchObject({ outcome: 'kept', best: 102 });
  expect((await noisy.step(103, { fix: true })).outcome).toBe('reverted');
  await noisy.step(90);
  expect((await noisy.step(92, { fix: true })).outcome).toBe('kept');
});

test.each([false, true])(
  'a check that asks git for the files sees what would be committed (paired: %s)',
  async (paired) => {
    const checks = ['git grep TODO | wc -l', 'git ls-files | wc -l'];
    const repo = await startScratchClimb({ checks, paired }, { a: 'TODO\nTODO\n', b: 'TODO\n' });
    rmSync(repo.path('a'));
    expect(await repo.step({ moved: 'TODO\nTODO\n' })).toMatchObject({ outcome: 'reverted', against: 6, score: 6 });
    rmSync(repo.path('a'));
    repo.git('add', '--all');
    expect(await repo.step({ moved: 'TODO\n' })).toMatchObject({ outcome: 'kept', against: 6, score: 5 });
    expect(repo.getGitStatus()).toBe('');
  },
);

test('a step that gets no verdict leaves the index as it was', async () => {
  const repo = await startScratchClimb(
    { checks: ['sh run'], locks: ['case'], paired: true },
    { run: 'echo 5', case: '', gone: '' },
  );
  repo.write({ staged: '', score: '1' });
  repo.git('add', '--all');
  rmSync(repo.path('gone'));
  repo.write({ run: 'echo x > case; echo 1', loose: '' });
  const before = repo.getGitStatus();
  await expect(repo.step({})).rejects.toThrow(/while the check ran/);
  expect(repo.getGitStatus()).toBe(before);
});

test('rejects a step with no edit, on another branch or after a manual commit, and does not count it', async () => {
  const repo = await startScratchClimb();
  const expectedError = { nextStep: expect.stringContaining('relock') };
  await expect(repo.step({})).rejects.toThrow(/Nothing has changed/);
  repo.git('switch', 'main');
  await expect(repo.step(1)).rejects.toMatchObject(expectedError);
  repo.git('switch', 'climb/up');
  repo.commit({});
  await expect(repo.step(2)).rejects.toMatchObject(expectedError);
  expect(repo.read('score')).toBe('2\n');
  expect((await repo.readSummary()).steps).toBe(0);
});

test('a commit made while the check runs voids the score', async () => {
  const repo = await startScratchClimb({ checks: ['sh check'] }, { check: 'cat score' });
  const check = 'git -c user.name=a -c user.email=a@b commit -qam sneak; echo 1';
  await expect(repo.step({ check })).rejects.toThrow(/HEAD moved/);
  expect(await repo.readSummary()).toMatchObject({ best: 100, steps: 0 });
});

test('a caller can reject a step without measuring it', async () => {
  const repo = await startScratchClimb({ locks: ['cases'] }, { cases: 'a' });
  repo.write({ score: '1\n', cases: 'b' });
  const { entry } = await tryStep(repo.context, { idea: 'Paste', flaw: 'edits the cases' });
  expect(entry).toMatchObject({ step: 1, outcome: 'reverted', score: null, reason: 'edits the cases' });
  expect([repo.getGitStatus(), repo.read('.belay/up/last.txt')]).toEqual(['', '100\n']);
  await restoreStep(repo.context, 1);
  expect(repo.read('cases')).toBe('b');
});

describe('locks', () => {
  const startLockedClimb = (locks = ['tests']) =>
    startScratchClimb(
      { checks: ['sh run'], locks },
      { run: 'cat score', '.gitignore': '*.dat\n', 'tests/a': 'a', 'tests/big.dat': 'x' },
    );

  test.each([
    ['tests/a (changed)', (repo) => repo.write({ 'tests/a': 'b' })],
    ['tests/deep/new (added)', (repo) => repo.write({ 'tests/deep/new': '' })],
    ['tests/a (deleted)', (repo) => rmSync(repo.path('tests/a'))],
    ['tests/big.dat (changed)', (repo) => repo.write({ 'tests/big.dat': 'y' })],
    ['tests/new.dat (added)', (repo) => repo.write({ 'tests/new.dat': '' })],
  ])('reject %s and keep the edit', async (message, tamper) => {
    const repo = await startLockedClimb();
    tamper(repo);
    await expect(repo.step(1)).rejects.toThrow(message);
    expect(repo.read('score')).toBe('1\n');
  });

  test('compare content, not timestamps', async () => {
    const repo = await startLockedClimb();
    expect((await repo.step({ score: '1', 'tests/a': 'a', 'tests/big.dat': 'x' })).outcome).toBe('kept');
  });

  test('are enforced while the check runs', async () => {
    const repo = await startLockedClimb();
    await expect(repo.step({ run: 'echo b > tests/a; echo 1' })).rejects.toThrow(/while the check ran.*tests\/a/);
    expect([repo.getGitStatus(), (await repo.readSummary()).best]).toEqual([' M run', 100]);
  });

  test('follow symlinks, handle cycles and exclude exceptions', async () => {
    const repo = await startLockedClimb(['tests', '!cache']);
    repo.write({ 'real.dat': '1' });
    symlinkSync('../real.dat', repo.path('tests/link'));
    symlinkSync('.', repo.path('tests/loop'));
    await relockClimb(repo.context, { why: 'Links' });
    expect((await repo.step({ score: '2', 'tests/x/cache/a.dat': '' })).outcome).toBe('kept');
    await expect(repo.step({ score: '1', 'real.dat': '2' })).rejects.toThrow('tests/link (changed)');
  });
});

describe('several repositories', () => {
  test('keep, revert and restore a step together', async () => {
    const { repo, web, options } = createTwoRepositories();
    await repo.init(options);
    expect(web.git('branch', '--show-current')).toBe('climb/up');
    expect(await repo.step({ score: '110', '../web/score': '50' })).toMatchObject({ outcome: 'kept', best: 160 });
    expect([repo, web].map((checkout) => checkout.git('show', 'HEAD:score'))).toEqual(['110', '50']);
    expect((await repo.step({ score: '1', '../web/score': '200', '../web/new': '' })).outcome).toBe('reverted');
    expect([repo.getGitStatus(), web.getGitStatus()]).toEqual(['', '']);
    expect((await restoreStep(repo.context, 2)).files).toEqual(['score', '../web/new', '../web/score']);
    expect([repo.read('score'), web.read('score')]).toEqual(['1', '200']);
  });

  test('reject a command if any one is dirty or moved', async () => {
    const { repo, web, options } = createTwoRepositories({ case: '' });
    web.write({ stray: '' });
    await expect(repo.init(options)).rejects.toThrow('../web/stray');
    web.commit({});
    await repo.init({ ...options, locks: ['../web/case'] });
    web.commit({ case: 'easier' });
    await expect(repo.step(1)).rejects.toThrow(/web was moved/);
  });

  test('may nest only where the outer one ignores the inner', async () => {
    const repo = createScratchRepository();
    const inner = createScratchRepository({}, repo.path('inner'));
    const options = { repos: ['inner'], checks: ['cat inner/score'] };
    await expect(repo.init(options)).rejects.toThrow(/does not ignore it/);
    repo.commit({ '.gitignore': 'inner\n' });
    await repo.init(options);
    await repo.step({ 'inner/score': '3' });
    expect(inner.git('show', 'HEAD:score')).toBe('3');
  });
});

describe('--paired', () => {
  const files = { '.gitignore': 'vendor\n', 'vendor/load': '0', 'vendor/trace': '' };

  test('alternates both sides in the working tree, prepares after each swap, and compensates for system load', async () => {
    const check = 'cat vendor/built >> vendor/trace; echo $(( $(cat vendor/built) + $(cat vendor/load) ))';
    const repo = await startScratchClimb(
      { checks: [check], prepare: 'cp score vendor/built', paired: true, runs: 2 },
      files,
    );
    repo.write({ 'vendor/load': '50', 'vendor/trace': '' });
    expect(await repo.step(90)).toMatchObject({ outcome: 'kept', against: 150, score: 140 });
    expect(repo.read('vendor/trace')).toBe('100\n90\n100\n90\n');
    repo.write({ 'vendor/load': '0' });
    expect(await repo.step(95)).toMatchObject({ outcome: 'reverted', against: 90, score: 95 });
    expect([repo.read('vendor/built'), repo.getGitStatus()]).toEqual(['90\n', '']);
  });

  test("hides the step's new files from the best, and reverts a step that does not build", async () => {
    const repo = await startScratchClimb({
      checks: ['ls | wc -l'],
      direction: 'max',
      paired: true,
      prepare: '[ ! -e bad ]',
    });
    expect(await repo.step({ new: '' })).toMatchObject({ outcome: 'kept', against: 1, score: 2 });
    expect((await repo.step({ bad: '' })).reason).toContain('--prepare');
  });

  test('gives no verdict when the best cannot be measured', async () => {
    const repo = await startScratchClimb({ checks: ['cat vendor/load > /dev/null && cat score'], paired: true }, files);
    rmSync(repo.path('vendor/load'));
    await expect(repo.step(1)).rejects.toThrow(/best commit no longer gives a score/);
    expect(repo.read('score')).toBe('1\n');
  });
});

test("after any sequence of steps, the branch's head holds the best score", async () => {
  const step = fc.record({
    score: fc.oneof({ weight: 3, arbitrary: fc.integer({ min: 60, max: 140 }) }, fc.constantFrom('crash', 'silence')),
    editsHidden: fc.integer({ min: 0, max: 3 }).map(Boolean),
    breaksGuard: fc.integer({ min: 0, max: 4 }).map((roll) => roll === 0),
    file: fc.constantFrom('a', 'dir/b', 'с пробелом/ё'),
    fix: fc.boolean(),
  });
  const climb = fc.record({
    direction: fc.constantFrom('min' as const, 'max' as const),
    paired: fc.boolean(),
    mark: fc.constantFrom('--skip-worktree', '--assume-unchanged'),
    steps: fc.array(step, { minLength: 5, maxLength: 9 }),
  });
  const coveredCases = new Set();
  const property = fc.property(climb, async ({ direction, paired, mark: hideFlag, steps }) => {
    const repo = await startScratchClimb(
      {
        direction,
        paired,
        checks: ['date > junk; echo "took $(cat score)"; [ "$(cat score)" != crash ]'],
        scorePattern: 'took (\\d+)',
        guards: ['[ ! -e bad ]'],
      },
      { dbconn: 'sample' },
    );
    repo.git('update-index', hideFlag, 'dbconn');
    let password = 'sample';
    let best = 100;
    const keptFiles = new Set(['score', 'dbconn']);
    for (const [index, { score, breaksGuard, editsHidden, file, fix }] of steps.entries()) {
      const gain = typeof score === 'number' ? (direction === 'min' ? best - score : score - best) : -1;
      const isKept = !breaksGuard && (gain > 0 || (fix && gain === 0));
      repo.write({ score: `${score}`, [file]: `${index}`, ...(breaksGuard && { bad: '' }) });
      if (editsHidden) repo.write({ dbconn: (password = `SECRET-${index}`) });
      chmodSync(repo.path(file), index % 2 ? 0o755 : 0o644);
      const result = await repo.step({}, { fix });
      if (isKept) {
        best = score as number;
        keptFiles.add(file);
      }
      coveredCases
        .add(result.outcome)
        .add(`${score} ${direction}`)
        .add(editsHidden && `${hideFlag} ${result.outcome}`);
      expect(result).toMatchObject({ outcome: isKept ? 'kept' : 'reverted', best, steps: index + 1 });
      expect(Number(repo.git('show', 'climb/up:score'))).toBe(best);
      expect(new Set(repo.git('ls-files').split('\n'))).toEqual(keptFiles);
      expect([repo.getGitStatus(), repo.read('dbconn')]).toEqual(['', password]);
    }
    expect(repo.dumpStoredContent()).not.toContain('SECRET');
  });
  await fc.assert(property, { seed: 9, numRuns: 8 });
  const marked = ['--skip-worktree', '--assume-unchanged'].flatMap((hideFlag) => [
    `${hideFlag} kept`,
    `${hideFlag} reverted`,
  ]);
  expect([...coveredCases]).toEqual(expect.arrayContaining([...marked, 'silence min', 'silence max', 'crash min']));
}, 600_000);
