import { constants, copyFileSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { openRepository } from '../../src/climb/git/repository.js';
import { WorkingCopy } from '../../src/climb/proposers/working-copy.js';
import { findMaskedPaths } from '../../src/sandbox/visibility.js';
import { BIN } from '../support/cli.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

const MOUNT_POINT = '/usr/local/share';

const formatTask = (checks: string[]) =>
  `## 1. A\nStart: \`app\`\nPhrase: Do it.\nExpected skill: \`<none>\`\n\n${checks.map((check) => `- [ ] a <!-- check: ${check} -->\n`).join('')}`;

/** Runs the stand in a private mount namespace where `source` is at MOUNT_POINT. Returns each check's evidence if it failed. */
async function runChecks(source: string, { cwd, nodePath = process.execPath, env = {} }) {
  const namespace = ['--dev-bind', '/', '/', '--bind', source, MOUNT_POINT, '--chdir', cwd];
  const args = ['stand', 'run', '--target', 'project', '--solver', 'none', '--format', 'json'];
  const { stdout, stderr } = await execa('bwrap', [...namespace, nodePath, BIN, ...args], {
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
    reject: false,
  });
  if (!stdout) throw new Error(stderr);
  const { items } = JSON.parse(stdout).attempts[0];
  return items.filter(({ id }) => /^\d/.test(id)).map(({ answer, evidence }) => (answer === 'yes' ? answer : evidence));
}

describe.runIf(canRunSuite('sandbox'))('a sandbox', () => {
  test('shows system files under /usr, but not the enclosing repository or the home directory there', async () => {
    const source = createTestDirectory({
      'system.txt': 'public',
      'home/.netrc': 'SECRET',
      'repository/.git/HEAD': 'ref: refs/heads/main\n',
      'repository/.env': 'SECRET',
      'repository/package/app/a.txt': '',
      'repository/package/TASKS.md': formatTask([`run \`grep -rh "" ${MOUNT_POINT}\` equals "public"`]),
    });
    const options = { cwd: `${MOUNT_POINT}/repository/package`, env: { HOME: `${MOUNT_POINT}/home` } };
    expect(await runChecks(source, options)).toEqual(['yes']);
  });

  test.each(['under /usr', 'elsewhere'])(
    "has node and npm, but no other file of node's directory %s",
    async (location) => {
      const source = createTestDirectory({ 'node/bin/deploy': 'SECRET' });
      copyFileSync(process.execPath, `${source}/node/bin/node`, constants.COPYFILE_FICLONE);
      writeTree(source, { 'node/lib/node_modules/npm/cli.js': 'console.log("npm")' });
      symlinkSync('../lib/node_modules/npm/cli.js', `${source}/node/bin/npm`);
      const prefix = `${location === 'elsewhere' ? source : MOUNT_POINT}/node`;
      const checks = [`run \`ls ${prefix}/bin\` equals "node"`, 'run `node /run/node/bin/npm` equals "npm"'];
      const cwd = createTestDirectory({ 'app/a.txt': '', 'TASKS.md': formatTask(checks) });
      expect(await runChecks(source, { cwd, nodePath: `${prefix}/bin/node` })).toEqual(['yes', 'yes']);
    },
  );

  test('refuses a project that is itself a system directory, but not such a home directory', () => {
    expect(() => findMaskedPaths(['/usr/local'], false, {})).toThrow('cannot hide /usr/local');
    expect(findMaskedPaths([], false, { HOME: '/usr/sbin' })).not.toContain('/usr/sbin');
  });
});

test("a proposer's copy has no ignored file, tracked or not, and cannot replace one", async () => {
  const root = createTestDirectory({
    '.gitignore': '*.env\n',
    'a.txt': 'a',
    'tracked.env': 'SECRET',
    'untracked.env': 'SECRET',
  });
  const env = { PATH: process.env.PATH, HOME: createTestDirectory() };
  const runGit = (...args: string[]) => execa('git', args, { cwd: root, env, extendEnv: false });
  await runGit('init');
  await runGit('add', '--force', '.gitignore', 'a.txt', 'tracked.env');
  await runGit('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Initial commit');
  using copy = new WorkingCopy([await openRepository(root, env)], () => true, { original: '.a', alias: 'dot-a' });

  await copy.copyFiles();
  expect(readdirSync(copy.directory).sort()).toEqual(['.gitignore', 'a.txt']);
  writeTree(copy.directory, { 'tracked.env': 'replaced' });
  expect(await copy.applyChanges()).toEqual(['tracked.env']);
  expect(readFileSync(`${root}/tracked.env`, 'utf8')).toBe('SECRET');
});
