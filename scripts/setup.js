// Installs and builds, unless that is done. With --tools, it also installs what the project's own checks need.
// This file and its imports are JavaScript, so that an older Node reaches the version check.
import '../bin/check-node-version.js';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { installDependencies, INSTALL_RECORD, isInstalled, runOrExit } from './dependencies.js';

process.chdir(`${import.meta.dirname}/..`);

const LAST_BUILD_OUTPUT = 'oclif.manifest.json';

/** @type {() => boolean} */
function isBuilt() {
  const buildTime = existsSync(LAST_BUILD_OUTPUT) && existsSync('dist') ? statSync(LAST_BUILD_OUTPUT).mtimeMs : 0;
  const sources = ['src', 'scripts', 'locales', 'stand'].flatMap((directory) => [
    directory,
    ...readdirSync(directory, { recursive: true }).map((entry) => `${directory}/${entry}`),
  ]);
  return [...sources, 'package.json', INSTALL_RECORD].every((input) => statSync(input).mtimeMs < buildTime);
}

const withTools = process.argv.includes('--tools');
if (!isInstalled(withTools)) installDependencies(withTools);
if (!isBuilt()) runOrExit(process.execPath, ['scripts/build.ts']);
