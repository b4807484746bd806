import { existsSync, rmSync, utimesSync, renameSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { relockClimb } from '../../../src/climb/engine/relock.js';
import { restoreStep } from '../../../src/climb/engine/restore.js';
import { listHiddenFiles } from '../../../src/climb/git/hidden.js';
import { openRepository } from '../../../src/climb/git/repository.js';
import { WorkingCopy } from '../../../src/climb/proposers/working-copy.js';
import { runCli } from '../../support/cli.js';
import { writeTree } from '../../support/files.js';
import { startOpenAiServer } from '../../support/model-server.js';
import { ENV, createScratchRepository, startScratchClimb } from '../scratch-repository.js';

const FILE = 'config/база "1".php';
const FILES = { [FILE]: 'sample', 'config/absent': 'a', 'app/code': 'a' };

const HIDE_COMMANDS = {
  'skip-worktree': ['update-index', '--skip-worktree', FILE, 'config/absent'],
  'assume-unchanged': ['update-index', '--assume-unchanged', FILE, 'config/absent'],
  'a sparse checkout': ['sparse-checkout', 'set', '--cone', '--sparse-index', 'app'],
  'a sparse checkout by patterns': ['sparse-checkout', 'set', '--no-cone', '/*', '!/config/'],
};

describe.each(Object.entries(HIDE_COMMANDS))('a file hidden by %s', (_method, hideArguments) => {
  function createRepositoryWithPassword() {
    const repo = createScratchRepository(FILES);
    repo.git(...hideArguments);
    rmSync(repo.path('config/absent'), { force: true });
    repo.write({ [FILE]: 'SECRET-1' });
    return repo;
  }

  test.each([false, true])('is never committed, stored or reverted (paired: %s)', async (paired) => {
    const repo = createRepositoryWithPassword();
    await repo.init({ paired, checks: ['mkdir -p out; date > out/junk; cat score'] });
    expect(repo.notices.join()).toContain(`no part of any step: ${FILE}.`);
    await expect(repo.step({})).rejects.toThrow('Nothing has changed');
    expect((await repo.step({ score: '90', [FILE]: 'SECRET-2', 'app/new': '' })).outcome).toBe('kept');
    expect((await repo.step({ score: '95', [FILE]: 'SECRET-3', 'docs/new': '' })).outcome).toBe('reverted');
    expect([repo.read('score'), repo.has('docs')]).toEqual(['90', false]);
    expect((await restoreStep(repo.context, 2)).files).toEqual(['docs/new', 'score']);

    expect([repo.read(FILE), repo.has('config/absent')]).toEqual(['SECRET-3', false]);
    expect(repo.git('diff', '--name-only', 'main', 'HEAD')).toBe('app/new\nscore');
    expect(repo.dumpStoredContent()).not.toContain('SECRET');
  });

  test('cannot be read or written by a proposer, and is not sent to the judge', async () => {
    const repo = createRepositoryWithPassword();
    using copy = new WorkingCopy([await openRepository(repo.dir, ENV)], () => true, { original: '.a', alias: 'a' });
    await copy.copyFiles();
    expect(['app/code', FILE].map((file) => existsSync(path.join(copy.directory, file)))).toEqual([true, false]);
    writeTree(copy.directory, { [FILE]: 'theirs', 'config/absent': 'theirs' });
    expect((await copy.applyChanges()).sort()).toEqual(['config/absent', FILE]);
    expect([repo.read(FILE), repo.has('config/absent')]).toEqual(['SECRET-1', false]);

    const model = await startOpenAiServer(() => '{"score": 50}');
    const runJudge = (...files: string[]) =>
      runCli(['climb', 'judge', '--rubric', 'score', ...files], { cwd: repo.dir, env: { ...ENV, ...model.env } });
    expect(await runJudge('app/code', FILE)).toMatchObject({ status: 2, stderr: expect.stringContaining(FILE) });
    expect(model.requests).toEqual([]);
    repo.write({ [FILE]: 'sample' });
    expect((await runJudge('app/code', FILE)).stdout).toBe('50');
  });
});

test('tries the edit as a normal step once skip-worktree is cleared', async () => {
  const repo = await startScratchClimb();
  repo.git('update-index', '--skip-worktree', 'score');
  await expect(repo.step(90)).rejects.toThrow('Nothing has changed');
  repo.git('update-index', '--no-skip-worktree', 'score');
  expect([(await repo.step({})).outcome, repo.git('show', 'HEAD:score')]).toEqual(['kept', '90']);
});

test('restore and the holdout baseline do not modify a file that was hidden after steps changed it', async () => {
  const repo = createScratchRepository({ held: 'cat score' });
  await repo.init({ holdout: 'sh held', locks: ['held'] });
  await repo.step({ score: '90', local: 'first' });
  await repo.step({ score: '95', local: 'second' });
  repo.git('update-index', '--skip-worktree', 'local');
  repo.write({ local: 'SECRET' });
  await expect(restoreStep(repo.context, 2)).rejects.toThrow('assume-unchanged: local');
  repo.write({ held: 'cat score; true' });
  const { climb } = await relockClimb(repo.context, { why: 'More cases', repeat: 1 });
  expect([climb.holdout!.baseline, repo.read('local'), repo.git('ls-files', '-v', 'local')]).toEqual([
    100,
    'SECRET',
    'S local',
  ]);
  expect(repo.dumpStoredContent()).not.toContain('SECRET');
});

test.each(['tracked', 'new'])('a %s file that is both staged and hidden stops the step', async (file) => {
  const repo = await startScratchClimb({}, { tracked: '' });
  repo.write({ [file]: 'staged' });
  repo.git('add', file);
  repo.git('update-index', '--assume-unchanged', file);
  repo.write({ [file]: 'SECRET' });
  await expect(repo.step(90)).rejects.toThrow(`staged changes: ${file}.`);
  expect([repo.git('show', `:${file}`), repo.read(file)]).toEqual(['staged', 'SECRET']);
  expect(repo.dumpStoredContent()).not.toContain('SECRET');
});

test('a manual commit may change a file that stays hidden', async () => {
  const repo = await startScratchClimb({}, { local: 'first' });
  const hideFile = () => [repo.git('update-index', '--skip-worktree', 'local'), repo.write({ local: 'SECRET' })];
  hideFile();
  await repo.step(90);
  repo.git('update-index', '--no-skip-worktree', 'local');
  repo.commit({ local: 'second' });
  hideFile();
  await relockClimb(repo.context, { why: 'A new sample', repeat: 1 });
  await repo.step(95);
  expect([repo.git('show', 'HEAD:local'), repo.read('local')]).toEqual(['second', 'SECRET']);
});

test('in a sparse checkout, an edit with unchanged file times is not classified as hidden', async () => {
  const repo = createScratchRepository(FILES);
  repo.git(...HIDE_COMMANDS['a sparse checkout by patterns']);
  repo.git('config', 'core.checkStat', 'minimal');
  repo.git('config', 'core.trustctime', 'false');
  const setOldTimestamp = (file: string) => utimesSync(repo.path(file), 1e9, 1e9);
  setOldTimestamp('score');
  repo.git('update-index', '--refresh');
  repo.write({ score: '099\n' });
  ['score', '.git/index'].forEach(setOldTimestamp);
  expect([...(await listHiddenFiles(await openRepository(repo.dir, ENV))).keys()]).not.toContain('score');
});

test.each([
  ['moved with its directory', (repo) => renameSync(repo.path('conf'), repo.path('config')), 'config/db.php'],
  ['copied', (repo) => repo.write({ 'db.bak': repo.read('conf/db.php') }), 'db.bak'],
])('a hidden edit that is %s stops the step, and is in no commit', async (_, edit, file) => {
  const repo = await startScratchClimb({}, { 'conf/db.php': 'sample' });
  repo.git('update-index', '--skip-worktree', 'conf/db.php');
  repo.write({ 'conf/db.php': 'SECRET' });
  edit(repo);
  await expect(repo.step(50)).rejects.toThrow(`would commit them: ${file}.`);
  expect(repo.git('log', '--all', '--patch')).not.toContain('SECRET');
  expect(repo.read(file)).toBe('SECRET');
});
