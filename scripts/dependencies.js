// Runs before any dependency exists, so it uses Node alone.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** npm's own record of what it put in node_modules. */
export const INSTALL_RECORD = 'node_modules/.package-lock.json';

/** @type {(executable: string, args: string[], env?: NodeJS.ProcessEnv) => void} */
export function runOrExit(executable, args, env = process.env) {
  // npm is a .cmd file on Windows, which only a shell can start.
  const shell = process.platform === 'win32' && executable === 'npm';
  const { status } = spawnSync(executable, args, { stdio: ['ignore', 2, 2], shell, env });
  if (status !== 0) process.exit(2);
}

/** @type {(file: string) => Record<string, { version?: string, optional?: boolean, devDependencies?: object }>} */
const readLockedPackages = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});

/**
 * Whether node_modules agrees with the lockfile, and has what the build needs or, `withTools`, all of it.
 * @type {(withTools?: boolean) => boolean}
 */
export function isInstalled(withTools = false) {
  const [installed, locked] = [INSTALL_RECORD, 'package-lock.json'].map(readLockedPackages);
  const buildPackages = Object.keys(locked[''].devDependencies).map((name) => `node_modules/${name}`);
  return Object.entries(locked).every(([packagePath, { version, optional }]) => {
    const isNeeded =
      packagePath !== '' && !optional && (withTools || buildPackages.includes(packagePath) || packagePath in installed);
    return !isNeeded || installed[packagePath]?.version === version;
  });
}

/** @type {(withTools?: boolean) => void} */
export function installDependencies(withTools = false) {
  // Under `npm install -g`, these variables would install the packages into the global directory.
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|location|prefix|dry_run|workspaces)$/i.test(name),
  );
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  const scope = withTools ? ['--workspaces', '--include-workspace-root'] : [];
  runOrExit('npm', ['ci', ...flags, ...scope], Object.fromEntries(env));
}
