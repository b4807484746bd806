import {
  chmodSync,
  existsSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { expect, test } from 'vitest';
import { restoreStep } from '../../../src/climb/engine/restore.js';
import { createScratchRepository, startScratchClimb } from '../scratch-repository.js';

const listSavedRefs = (repo, kind: string) =>
  repo.git('for-each-ref', '--format=%(refname)', `refs/belay/${kind}-*`).split('\n');

test('restore recovers every kind of change, even after git gc', async () => {
  const repo = await startScratchClimb({}, { gone: 'old', 'run.sh': '', swap: 'a file' });
  const binary = Buffer.from([0, 255, 13, 10]);
  rmSync(repo.path('gone'));
  rmSync(repo.path('swap'));
  chmodSync(repo.path('run.sh'), 0o755);
  symlinkSync('score', repo.path('link'));
  await repo.step({ score: '101', 'new/deep/*.bin': binary, 'swap/inner': 'a directory' });
  expect([repo.getGitStatus(), repo.has('new'), repo.read('gone'), repo.read('swap')]).toEqual([
    '',
    false,
    'old',
    'a file',
  ]);
  repo.git('gc', '--quiet', '--prune=now');
  await restoreStep(repo.context, 1);
  expect(readFileSync(repo.path('new/deep/*.bin'))).toEqual(binary);
  expect([repo.has('gone'), repo.read('swap/inner'), readlinkSync(repo.path('link'))]).toEqual([
    false,
    'a directory',
    'score',
  ]);
  expect(statSync(repo.path('run.sh')).mode & 0o100).toBeTruthy();
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is reverted and restored', async () => {
  const repo = await startScratchClimb();
  const file = Buffer.concat([Buffer.from(`${repo.dir}/`), Buffer.from([0xf4, 0xe0, 0xe9, 0xeb])]);
  writeFileSync(file, 'text');
  await repo.step({});
  expect(existsSync(file)).toBe(false);
  await restoreStep(repo.context, 1);
  expect(readFileSync(file, 'utf8')).toBe('text');
});

test('restore merges with later steps, and reports conflicts', async () => {
  const buildSource = (first: string, last: string) => `${first}\n2\n3\n4\n5\n${last}\n`;
  const repo = await startScratchClimb({}, { 'код.php': buildSource('a', 'z') });
  await repo.step({ score: '101', 'код.php': buildSource('lost', 'z') });
  await repo.step({ score: '90', 'код.php': buildSource('a', 'won') });
  expect((await restoreStep(repo.context, 1)).overwritten).toEqual(['score']);
  expect([repo.read('код.php'), repo.read('score')]).toEqual([buildSource('lost', 'won'), '101']);
  await expect(restoreStep(repo.context, 1)).rejects.toThrow(/uncommitted changes/);
  await expect(restoreStep(repo.context, 2)).rejects.toThrow('Step 2 was kept');
  await expect(restoreStep(repo.context, 3)).rejects.toThrow('Step 3 does not exist');
});

test.each([false, true])('keeps ignored files when a reverted step removes their rule (paired: %s)', async (paired) => {
  const ignored = { '.env': 'secret', 'vendor/lib/.gitignore': 'cache', 'vendor/lib/a': 'a', 'vendor/lib/cache': 'c' };
  const repo = await startScratchClimb({ paired }, { '.gitignore': '.env\nvendor\n', ...ignored });
  rmSync(repo.path('.gitignore'));
  expect((await repo.step(101)).outcome).toBe('reverted');
  expect(Object.keys(ignored).map(repo.read)).toEqual(Object.values(ignored));
  expect(repo.getGitStatus()).toBe('');
  repo.write({ '.env': 'newer' });
  expect((await restoreStep(repo.context, 1)).files).toEqual(['.gitignore', 'score']);
  expect([repo.has('.gitignore'), repo.read('.env')]).toEqual([false, 'newer']);
});

test.each([
  ['.env', { '.gitignore': 'vendor/\n*.key\n' }],
  ['vendor/пакет/a', { '.gitignore': '.env\n*.key\n' }],
  ['app/cache', { 'app/.gitignore': '' }],
  ['keys/a.key', { 'keys/.gitignore': '!a.key' }],
])('reverts a gain that would commit the ignored %s', async (file, edit) => {
  const rules = { '.gitignore': '.env\nvendor/\n*.key\n', 'app/.gitignore': '/cache' };
  const repo = await startScratchClimb({}, { ...rules, [file]: 'secret' });
  const { outcome, reason } = await repo.step({ ...edit, score: '1', 'app/new': '' });
  expect([outcome, reason]).toEqual(['reverted', expect.stringContaining(`git ignored: ${file} (`)]);
  expect([repo.read(file), repo.getGitStatus()]).toEqual(['secret', '']);
});

test('keeps a step that removes an unused ignore rule', async () => {
  const repo = await startScratchClimb({}, { '.gitignore': '.env\nunused\n', '.env': 'secret' });
  await repo.step({ '.gitignore': '.env\n', score: '1', new: '' });
  expect([repo.git('ls-files'), repo.getGitStatus()]).toEqual(['.gitignore\nnew\nscore', '']);
});

test.each([false, true])(
  'a file that only the losing step ignored stays, with a notice (paired: %s)',
  async (paired) => {
    const repo = await startScratchClimb({ paired });
    await repo.step({ '.gitignore': 'key\n', key: 'secret' });
    expect([repo.read('key'), repo.getGitStatus()]).toEqual(['secret', '?? key']);
    expect(repo.notices.join()).toContain('no longer ignores them: key');
  },
);

test.each([
  ['out', 'out/run.log'],
  ['out.log/a', 'out.log'],
])('when the tracked %s comes back, the ignored %s is saved', async (tracked, ignored) => {
  const repo = await startScratchClimb({}, { '.gitignore': '*.log\n!*.log/\n', [tracked]: 'tracked' });
  rmSync(repo.path(tracked.split('/')[0]), { recursive: true });
  await repo.step({ [ignored]: 'precious' });
  expect(repo.read(tracked)).toBe('tracked');
  expect(repo.git('show', `${listSavedRefs(repo, 'aside')[0]}:${ignored}`)).toBe('precious');
});

test('a revert does not write through a symlink that replaced a directory', async () => {
  const repo = await startScratchClimb({}, { 'lib/a': 'ours', '../elsewhere/a': 'theirs' });
  rmSync(repo.path('lib'), { recursive: true });
  symlinkSync('../elsewhere', repo.path('lib'));
  await repo.step({});
  expect([repo.read('lib/a'), repo.read('../elsewhere/a'), repo.getGitStatus()]).toEqual(['ours', 'theirs', '']);
});

test('what the check and the guards write stays out of the commit, and is saved', async () => {
  const repo = await startScratchClimb(
    { checks: ['cat score | tee report'], guards: ['echo more >> tracked'] },
    { tracked: '' },
  );
  await repo.step(90);
  expect([repo.git('diff', '--name-only', 'main', 'HEAD'), repo.getGitStatus()]).toEqual(['score', '']);
  const [, commit] = /report, tracked\. .*--source=(\w+)/.exec(repo.notices.at(-1)!)!;
  expect(repo.git('show', `${commit}:report`)).toBe('90');
});

test('a version that was only staged is saved, and a staged ignored file stays', async () => {
  const repo = await startScratchClimb({}, { '.gitignore': '.env\n', '.env': 'secret' });
  repo.write({ score: 'staged' });
  repo.git('add', '--force', 'score', '.env');
  await repo.step(101);
  expect(repo.git('show', `${listSavedRefs(repo, 'staged')[0]}:score`)).toBe('staged');
  expect([repo.read('.env'), repo.getGitStatus()]).toEqual(['secret', '']);
});

test('a revert lists the new files that it removed', async () => {
  const repo = await startScratchClimb();
  repo.write({ score: '101', 'notes/идея.txt': 'mine', '.gitignore': 'key\n', key: 'stays' });
  expect((await repo.cli('try', 'Worse')).stdout).toContain('deleted new files: .gitignore, notes/идея.txt.');
});

test.each([false, true])(
  'preserves file permissions through revert, restore and commit (paired: %s)',
  async (paired) => {
    const repo = await startScratchClimb({ paired }, { old: 'a' });
    const readModes = (...files: string[]) => files.map((file) => statSync(repo.path(file)).mode & 0o777);
    repo.write({ old: 'b', key: 'secret', 'run.sh': '' });
    for (const [file, mode] of Object.entries({ old: 0o700, key: 0o600, 'run.sh': 0o750 }))
      chmodSync(repo.path(file), mode);
    await repo.step(101);
    expect([repo.read('old'), ...readModes('old')]).toEqual(['a', 0o600]);
    await restoreStep(repo.context, 1);
    expect(readModes('old', 'key', 'run.sh')).toEqual([0o700, 0o600, 0o750]);
    await repo.step(90);
    expect([...readModes('old', 'key', 'run.sh'), repo.getGitStatus()]).toEqual([0o700, 0o600, 0o750, '']);
  },
);

test('rejects changes that it could not undo: a nested repository, an edited submodule, an unfinished merge', async () => {
  const repo = createScratchRepository();
  const library = createScratchRepository({}, repo.path('../library'));
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.dir, 'lib');
  repo.commit({});
  await repo.init();
  expect((await repo.step(101)).outcome).toBe('reverted');
  await expect(repo.step({ 'lib/score': '1' })).rejects.toThrow(/submodule.*: lib\./);
  repo.write({ 'lib/score': '100\n' });
  createScratchRepository({}, repo.path('clone'));
  await expect(repo.step(1)).rejects.toThrow(/nested repository: clone\./);
  repo.write({ '.git/MERGE_HEAD': repo.git('rev-parse', 'HEAD') });
  await expect(repo.step(1)).rejects.toThrow(/merge is in progress/);
});
