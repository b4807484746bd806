// An older git ignores settings such as reftable and hooks in config, and these tests remain valid on it.
import { renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tryStep } from '../../../src/climb/engine/step.js';
import { createTestDirectory } from '../../support/files.js';
import { openCheckout, ENV, createScratchRepository, startScratchClimb } from '../scratch-repository.js';

const SECRET = 'made-up-s3cret';

async function startWithHiddenEdit(prepare = (_repo) => {}) {
  const repo = createScratchRepository({ 'config/db.ini': 'host=db\npassword=\n', 'app/code': 'connect()\n' });
  prepare(repo);
  repo.git('update-index', '--assume-unchanged', 'config/db.ini');
  repo.write({ 'config/db.ini': `host=localhost\npassword=${SECRET}\n` });
  await repo.init();
  return repo;
}

test.each([
  ['never', () => {}],
  ['once', (repo) => [repo.git('sparse-checkout', 'set', 'config'), repo.git('sparse-checkout', 'disable')]],
  ['still', (repo) => repo.git('sparse-checkout', 'set', 'config')],
])('a renamed hidden edit is refused in a checkout that was %s sparse', async (_, prepare) => {
  const repo = await startWithHiddenEdit(prepare);
  renameSync(repo.path('config/db.ini'), repo.path('config/renamed.ini'));
  await expect(repo.step(50)).rejects.toThrow('would commit them: config/renamed.ini.');
  expect(repo.dumpStoredContent()).not.toContain(SECRET);
});

test('a pasted hidden value is refused, and a common word is not', async () => {
  const repo = await startWithHiddenEdit();
  await expect(repo.step({ score: '50', 'app/code': `connect("${SECRET}")\n` })).rejects.toThrow('them: app/code.');
  expect(repo.dumpStoredContent()).not.toContain(SECRET);
  expect((await repo.step({ 'app/code': 'connect("localhost")\n' })).outcome).toBe('kept');
});

test('a step that drops an ignore rule is saved without the files that the rule hid', async () => {
  const repo = await startScratchClimb({}, { '.gitignore': '.env\n', '.env': SECRET });
  expect((await repo.step({ score: '50', '.gitignore': '' })).outcome).toBe('reverted');
  expect([repo.git('log', '--all', '--patch').includes(SECRET), repo.read('.env')]).toEqual([false, SECRET]);
});

test("a sparse checkout's deletion is committed when git's language is Russian", async () => {
  const repo = createScratchRepository({ 'app/old': 'a', 'other/file': 'b' });
  repo.git('sparse-checkout', 'set', 'app');
  await repo.init();
  rmSync(repo.path('app/old'));
  repo.write({ score: '50' });
  await tryStep(
    { ...repo.context, env: { ...ENV, LANG: 'C.UTF-8', LC_ALL: 'en_US.UTF-8', LANGUAGE: 'ru' } },
    { idea: 'Delete' },
  );
  expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD')).toBe('other/file\nscore');
});

test.each(['cherry-pick', 'revert'])('an open %s is refused in a reftable repository', async (operation) => {
  const repo = openCheckout(createTestDirectory({ score: '100\n' }));
  repo.git('-c', 'init.defaultRefFormat=reftable', 'init', '--quiet');
  for (const text of ['one', 'two', 'three']) repo.commit({ file: text });
  await repo.init();
  expect(() => repo.git(operation, 'HEAD~1')).toThrow();
  repo.git('add', 'file');
  await expect(repo.step(50)).rejects.toThrow(`A ${operation} is in progress`);
});

test('hooks that are defined in config do not run', async () => {
  const repo = createScratchRepository();
  repo.git('config', 'hook.probe.command', `touch ${repo.path('../ran')}; false`);
  for (const event of ['reference-transaction', 'post-index-change', 'post-checkout'])
    repo.git('config', '--add', 'hook.probe.event', event);
  await repo.init();
  const outcomes = [(await repo.step(50)).outcome, (await repo.step({ '.gitignore': 'x', score: '60' })).outcome];
  expect([outcomes, repo.has('../ran')]).toEqual([['kept', 'reverted'], false]);
});

test('the commands of a committed .belay are never run', async () => {
  const repo = await startScratchClimb({ checks: ['touch ../ran; cat score'] });
  rmSync(repo.path('../ran'));
  repo.git('add', '--force', '.belay');
  repo.commit({});
  expect([(await repo.cli('prove')).status, repo.has('../ran')]).toEqual([2, false]);
});

test('temporary files of killed writes break neither a step nor the checkout lock', async () => {
  const repo = await startScratchClimb();
  const files = ['.belay/.gitignore', '.belay/up/state.json', '.git/belay/journal.json'];
  repo.write(Object.fromEntries(files.map((file) => [`${file}.0a1b2c3d.unfinished`, '{"cut'])));
  expect([(await repo.step(50)).outcome, repo.getGitStatus()]).toEqual(['kept', '']);
});
