import { chmodSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { BIN, runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

const DOCTOR_ARGUMENTS = ['doctor', '--format', 'json'];
const findBubblewrap = (report) => report.needs.find(({ name }) => name === 'bubblewrap');

/** Returns a PATH whose `bwrap` prints `version` and fails every other call with `error`. */
function createFailingBubblewrap(version: string, error: string) {
  const script = `#!/bin/sh\n[ "$1" = --version ] && echo bubblewrap ${version} && exit\necho "bwrap: ${error}" >&2\nexit 1\n`;
  const directory = createTestDirectory({ bwrap: script });
  chmodSync(`${directory}/bwrap`, 0o755);
  return directory;
}

describe.runIf(canRunSuite('sandbox'))('doctor', () => {
  test('advises an upgrade for a bubblewrap without --clearenv', async () => {
    const env = { PATH: createFailingBubblewrap('0.4.1', 'Unknown option --clearenv') };
    const { detail, nextStep } = findBubblewrap(
      (await runCli(DOCTOR_ARGUMENTS, { cwd: createTestDirectory(), env })).json(),
    );
    expect(detail).toContain('0.4.1 is too old; expected 0.5.0');
    expect(nextStep).toMatch(/^Upgrade/);
  });

  test.each([
    ['1', true],
    ['0', false],
  ])('with the AppArmor restriction at %s, advice of a profile for bwrap is %s', async (value, isExpected) => {
    const PATH = createFailingBubblewrap('0.11.0', 'setting up uid map: Permission denied');
    // A private mount namespace replaces the sysctl directory; the host's settings are not touched.
    const sysctlDirectory = createTestDirectory({ apparmor_restrict_unprivileged_userns: `${value}\n` });
    const mounts = ['--dev-bind', '/', '/', '--ro-bind', sysctlDirectory, '/proc/sys/kernel'];
    const command = ['--clearenv', '--setenv', 'PATH', PATH, process.execPath, BIN, ...DOCTOR_ARGUMENTS];
    const { stdout } = await execa('bwrap', [...mounts, ...command], { cwd: createTestDirectory() });
    const { detail, nextStep } = findBubblewrap(JSON.parse(stdout));
    expect(detail).toContain('setting up uid map');
    expect(nextStep.includes('profile bwrap /usr/bin/bwrap')).toBe(isExpected);
    expect(nextStep).not.toContain('apparmor_restrict_unprivileged_userns=0');
  });
});
