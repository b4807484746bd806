import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { REQUIREMENTS, SYSTEM_PATH } from './system-requirements.ts';

const INSTALL_SCRIPT = `${import.meta.dirname}/install-packages.sh`;

export const listMissingPackages = (): string[] =>
  Object.values(REQUIREMENTS).flatMap(({ packages, isMet }) => (packages.length === 0 || isMet() ? [] : packages));

export const formatInstallCommand = (packages: string[]): string =>
  `sudo apt-get update && sudo apt-get install --no-install-recommends ${packages.join(' ')}`;

/**
 * Installs missing packages on Debian or Ubuntu: directly as root, else with sudo after asking on a terminal. Otherwise
 * does nothing.
 */
export async function ensureSystemPackages(): Promise<void> {
  const packages = listMissingPackages();
  if (packages.length === 0 || !existsSync('/etc/debian_version')) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && !(await askConfirmation(`The tests need ${packages.join(', ')}. Install them with sudo? [y/N] `)))
    return;
  const scriptArgs = [INSTALL_SCRIPT, ...packages];
  console.error(`\n> apt-get install ${packages.join(' ')}`);
  spawnSync(isRoot ? 'sh' : 'sudo', isRoot ? scriptArgs : ['sh', ...scriptArgs], {
    stdio: ['inherit', 2, 2],
    env: { ...process.env, PATH: SYSTEM_PATH },
  });
}

async function askConfirmation(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
