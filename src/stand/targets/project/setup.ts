import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { createIgnoredDirectory } from '../../../core/ignored-directory.js';
import { readVariable } from '../../../core/environment.js';
import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import type { Project } from '../../../core/project.js';
import { requireTrustedSetting } from '../../../core/trust.js';
import { removeDirectoryTree } from '../../../core/temp-directory.js';
import { computeInputDigest, readFiles, writeFiles } from '../../files/files.js';
import { COMMAND_ENV, prepareMounts } from './mounts.js';
import { formatOutputTail } from './output.js';
import { findSecretValues, redactDirectory, redactText } from './redact.js';
import type { CommandRunner } from './runner.js';
import { findInstallDirectories, type ProjectTree } from './tree.js';

const CACHE_DIRECTORY = '.bxshef/setup';
/** Part of each cache key. An entry of an earlier version may hold a token. */
const CACHE_VERSION = 3;
const SETUP_TIMEOUT_SECONDS = 1800;
const MAX_UNUSED_AGE_MS = 7 * 24 * 3600 * 1000;
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
/** Vite, Babel and other tools write to these in node_modules, which is otherwise read-only. */
const NODE_CACHES = ['.cache', '.tmp', '.vite', '.vite-temp'];

type StartTree = Pick<ProjectTree, 'files' | 'emptyDirectories'>;

/** Returns the names of the tool cache directories that exist in `installDirectory`. */
export function listToolCaches(installDirectory: string): string[] {
  return NODE_CACHES.filter((name) => existsSync(path.join(installDirectory, name)));
}

/** Runs the author's set-up command once for each start, and caches the result for later tasks and runs. */
export class SetupCache {
  private readonly entries = new Map<string, Promise<string>>();
  private readonly cacheDirectory: string;

  constructor(
    private readonly script: string,
    private readonly project: Project,
    private readonly getRunner: () => Promise<CommandRunner>,
    private readonly onNotice?: (text: string) => void,
  ) {
    this.cacheDirectory = path.join(project.configDir, CACHE_DIRECTORY);
  }

  /**
   * Returns the directory that contains `start` after the set-up command. A failure is cached too, so that later tasks
   * do not wait for it again.
   */
  prepare(start: StartTree, libraries: Record<string, string>): Promise<string> {
    const libraryInputs = Object.entries(libraries).flatMap(([workspacePath, directory]) => [
      workspacePath,
      readFiles(directory),
    ]);
    const key = computeInputDigest(
      CACHE_VERSION,
      this.project.config.stand?.project,
      process.version,
      start.files,
      start.emptyDirectories,
      ...libraryInputs,
    );
    if (!this.entries.has(key))
      this.entries.set(key, this.createEntry(path.join(this.cacheDirectory, key), start, libraries));
    return this.entries.get(key)!;
  }

  private async createEntry(directory: string, start: StartTree, libraries: Record<string, string>): Promise<string> {
    if (!existsSync(directory)) {
      const partialDirectory = this.createPartialDirectory();
      try {
        writeFiles(partialDirectory, start.files, start.emptyDirectories);
        await this.run(partialDirectory, libraries, start);
        // Another process may have created the entry first.
        if (!existsSync(directory)) renameSync(partialDirectory, directory);
      } finally {
        removeDirectoryTree(partialDirectory);
      }
    }
    utimesSync(directory, new Date(), new Date());
    return directory;
  }

  /** Deletes the expired cache entries, and creates an empty directory for a new one. */
  private createPartialDirectory(): string {
    mkdirSync(this.cacheDirectory, { recursive: true });
    for (const entryPath of readdirSync(this.cacheDirectory).map((name) => path.join(this.cacheDirectory, name))) {
      const usedAt = statSync(entryPath, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (Date.now() - usedAt > MAX_UNUSED_AGE_MS) removeDirectoryTree(entryPath);
    }
    createIgnoredDirectory(this.cacheDirectory);
    return mkdtempSync(path.join(this.cacheDirectory, 'unfinished-'));
  }

  private async run(directory: string, libraries: Record<string, string>, start: StartTree): Promise<void> {
    const { script, project } = this;
    requireTrustedSetting(project, 'stand.project');
    const { network = false, env: names = [] } = project.config.stand?.project ?? {};
    const passedVariables = [...(network ? PROXY_VARIABLES : []), ...names].flatMap((name): [string, string][] => {
      const value = readVariable(project.env, name);
      return value === undefined ? [] : [[name, value]];
    });
    const env = {
      ...COMMAND_ENV,
      ...(network && { npm_config_offline: 'false' }),
      ...Object.fromEntries(passedVariables),
    };
    const run = await this.getRunner();
    this.onNotice?.(t('Setting up: {script}', { script }));
    const result = await run({
      script,
      mounts: prepareMounts(directory, { readOnly: libraries }),
      env,
      network,
      seconds: SETUP_TIMEOUT_SECONDS,
    });
    const secrets = findSecretValues(passedVariables);
    if ('exceededLimit' in result) {
      const message = t('The set-up command "{script}" was stopped: {cause}', {
        script,
        cause: result.exceededLimit.message,
      });
      throw new CannotCheckError(message, t('See "Resource limits" in docs/security.md.'));
    }
    if (!('status' in result) || result.status !== 0) {
      const output = redactText(formatOutputTail(result), secrets);
      throw new CannotCheckError(
        'status' in result
          ? t('The set-up command "{script}" ended with status {status}: {output}', {
              script,
              status: result.status,
              output,
            })
          : t(
              'The set-up command "{script}" was stopped at its limit of {limit, select, time {time} other {output}}: {output}',
              { script, limit: result.abortReason, output },
            ),
        network
          ? t('Correct "stand.project.setup" in .bxshef.json.')
          : t('It has no network unless "stand.project.network" is true in .bxshef.json.'),
      );
    }
    redactDirectory(directory, secrets, start.files);
    const modules = findInstallDirectories(directory).filter(
      (modulesDirectory) => path.basename(modulesDirectory) === 'node_modules',
    );
    for (const cache of modules.flatMap((modulesDirectory) =>
      NODE_CACHES.map((name) => path.join(modulesDirectory, name)),
    )) {
      removeDirectoryTree(cache);
      mkdirSync(cache);
    }
  }
}
