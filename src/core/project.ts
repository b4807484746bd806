import path from 'node:path';
import type { Config } from './config/schema.js';
import type { Environment } from './environment.js';
import { findUpward } from './paths.js';

export const CONFIG_FILE = '.bxshef.json';

/** The context in which a command runs. Lint, eval and the stand access the process's state only through it. */
export interface Project {
  cwd: string;
  env: Environment;
  config: Config;
  /** The directory against which paths in `config` are resolved. */
  configDir: string;
}

export async function loadProject(cwd: string, env: Environment): Promise<Project> {
  const file = findUpward(cwd, CONFIG_FILE);
  if (!file) return { cwd, env, config: {}, configDir: cwd };
  // The config validator is loaded lazily, only if a config file exists.
  const { readConfig } = await import('./config/read.js');
  return { cwd, env, config: readConfig(file), configDir: path.dirname(file) };
}

/**
 * Resolves `flagPath` against the working directory if it is set, else `configuredPath` against the config's directory.
 */
export function resolvePathSetting(project: Project, flagPath?: string, configuredPath?: string): string | undefined {
  if (flagPath) return path.resolve(project.cwd, flagPath);
  return configuredPath ? path.resolve(project.configDir, configuredPath) : undefined;
}

/** Returns the library's source directories: `--code`, else `code` in the config. */
export function resolveCodeDirectories(project: Project, flags: readonly string[] = []): string[] {
  const flagDirectories = flags.filter((directory) => directory !== '');
  if (flagDirectories.length > 0) return flagDirectories.map((directory) => path.resolve(project.cwd, directory));
  return [project.config.code ?? []].flat().map((directory) => path.resolve(project.configDir, directory));
}
