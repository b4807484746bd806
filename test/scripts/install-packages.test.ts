import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { ROOT, createTestDirectory, type FileTree } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

const PERMISSIVE_POLICY = '#!/bin/sh\nexit 0\n';

/**
 * Runs the script with a temporary directory as /usr/sbin, and a fake apt-get that prints the exit status of
 * policy-rc.d.
 */
async function runInstallScript(sbinFiles: FileTree) {
  const executables = {
    'apt-get': '#!/bin/sh\n/usr/sbin/policy-rc.d docker start\necho "policy $?: $*"\nexit 100\n',
    'apt-cache': '#!/bin/sh\nprintf "%s\\n" mariadb-server-core-10.6 make-doc make\n',
    ...sbinFiles,
  };
  const sbin = createTestDirectory(executables);
  for (const name of Object.keys(executables)) chmodSync(path.join(sbin, name), 0o755);
  const script = path.join(ROOT, 'scripts/install-packages.sh');
  const sandbox = ['--unshare-all', '--ro-bind', '/', '/', '--dev', '/dev', '--bind', sbin, '/usr/sbin'];
  const { stdout } = await execa('bwrap', [...sandbox, 'sh', script, 'mariadb-server-core', 'make'], {
    env: { PATH: '/usr/sbin:/usr/bin:/bin' },
    reject: false,
  });
  return { sbin, installs: stdout.split('\n').filter((line) => line.includes('install')) };
}

describe.runIf(canRunSuite('sandbox'))('installing system packages', () => {
  test('forbids services and removals, resolves a versioned name, retries each package, and leaves no policy file', async () => {
    const { sbin, installs } = await runInstallScript({});
    const packages = installs.map((line) => /^policy 101: install .*--no-remove (.*)/.exec(line)?.[1]);
    expect(packages).toEqual(['mariadb-server-core-10.6 make', 'mariadb-server-core-10.6', 'make']);
    expect(readdirSync(sbin).sort()).toEqual(['apt-cache', 'apt-get']);
  });

  test('temporarily replaces a policy that allows services, and restores it', async () => {
    const { sbin, installs } = await runInstallScript({ 'policy-rc.d': PERMISSIVE_POLICY });
    expect(installs[0]).toMatch(/^policy 101: install/);
    expect(readFileSync(path.join(sbin, 'policy-rc.d'), 'utf8')).toBe(PERMISSIVE_POLICY);
  });
});
