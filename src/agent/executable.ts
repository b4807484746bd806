import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { execa } from 'execa';
import { readVariable, type Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson } from '../core/records.js';
import { TempDirectory } from '../core/temp-directory.js';
import { AGENTS, type AgentName } from './agents.js';
import type { AgentInstallation } from './types.js';
import { buildWindowsVariables } from './windows.js';

/** An agent's executable. Paths are absolute, with symlinks resolved, so that a sandbox can mount them. */
export interface Executable extends Pick<AgentInstallation, 'path' | 'root'> {
  version: string;
  /** `path` is undefined for a helper that is not installed. */
  helpers: (AgentInstallation['helpers'][number] & { path: string | undefined })[];
}

/**
 * Finds the executable that the agent's variable names, or else the agent's name on `PATH`. Throws unless it runs with
 * `--version`.
 */
export async function findAgentExecutable(name: AgentName, { env, cwd }: Project): Promise<Executable> {
  const {
    title,
    npmPackage,
    executableVariable: programVariable,
    resolveInstallation = createSingleFileInstallation,
  } = AGENTS[name];
  const nextStep = t('Install it with {command}, or set {variable} to its executable.', {
    // npm 12 skips install scripts unless they are allowed, which leaves a stub instead of the executable.
    command: `npm install -g ${npmPackage} --allow-scripts=${npmPackage}`,
    variable: programVariable,
  });
  const command = readVariable(env, programVariable) ?? name;
  const PATH = readVariable(env, 'PATH') ?? '';
  const searchDirectories = PATH.split(path.delimiter)
    .filter(Boolean)
    .map((directory) => path.resolve(cwd, directory));
  const executablePath = locateExecutable(command, path.basename(command) === command ? searchDirectories : [cwd], env);
  if (!executablePath)
    throw new CannotCheckError(
      t('{title} was not found: there is no executable "{command}".', { title, command }),
      nextStep,
    );

  const { helpers, ...installation } = resolveInstallation(resolveNpmShim(executablePath, npmPackage, name), env);
  // An agent may write to its home directory even for `--version`.
  using home = new TempDirectory('version');
  const { stdout, stderr, failed } = await execa(installation.path, ['--version'], {
    env: { PATH, HOME: home.path, ...buildWindowsVariables(env, home.path) },
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
    timeout: 60_000,
  });
  if (failed) {
    const output = (stderr || stdout).trim().split(/\r?\n/)[0] || t('it printed no version');
    throw new CannotCheckError(
      t('{path} does not start as {title}: {output}', { path: executablePath, title, output }),
      nextStep,
    );
  }
  return {
    ...installation,
    version: /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? 'unknown',
    helpers: helpers.map((helper) => ({
      ...helper,
      path: locateExecutable(helper.command, [...searchDirectories, helper.fallbackDirectory], env),
    })),
  };
}

function createSingleFileInstallation(executablePath: string): AgentInstallation {
  return { path: executablePath, root: executablePath, helpers: [] };
}

/** Returns the real path of `command` in the first of `directories` that contains it. */
export function locateExecutable(command: string, directories: string[], env: Environment): string | undefined {
  const names = listExecutableNames(command, env);
  const executablePath = directories
    .flatMap((directory) => names.map((name) => path.resolve(directory, name)))
    .find(isExecutableFile);
  return executablePath && realpathSync(executablePath);
}

/**
 * Resolves an npm `.cmd` shim on Windows to the package's executable, because cmd.exe would corrupt the JSON in the
 * arguments.
 */
export function resolveNpmShim(executablePath: string, npmPackage: string, command: string): string {
  if (!/\.cmd$/i.test(executablePath)) return executablePath;
  const manifest = (createRequire(executablePath).resolve.paths(npmPackage) ?? [])
    .map((directory) => path.join(directory, npmPackage, 'package.json'))
    .find(existsSync);
  if (!manifest) return executablePath;
  const { bin } = toRecordOrEmpty(tryParseJson(readFileSync(manifest, 'utf8')));
  const file = toOptionalString(toRecordOrEmpty(bin)[command]);
  return file ? path.resolve(manifest, '..', file) : executablePath;
}

/**
 * Returns the file names to try for `command`. Windows needs a `PATHEXT` extension: there every file counts as
 * executable, including npm's shell script.
 */
function listExecutableNames(command: string, env: Environment): string[] {
  if (process.platform !== 'win32') return [command];
  const extensions = (readVariable(env, 'PATHEXT') ?? '.com;.exe;.bat;.cmd').toLowerCase().split(';').filter(Boolean);
  return extensions.includes(path.extname(command).toLowerCase())
    ? [command]
    : extensions.map((extension) => command + extension);
}

function isExecutableFile(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
