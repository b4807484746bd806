import { copyFileSync, existsSync, lstatSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { TempDirectory } from '../../core/temp-directory.js';
import { resolveRawPath, decodeRawPath, type Repository } from './repository.js';
import { tryGit, runGit } from './run.js';

/**
 * The tracked files hidden by skip-worktree, assume-unchanged or a sparse checkout, which often hold passwords. Maps
 * each raw path to its object id in the index.
 */
export type HiddenFiles = Map<string, string>;

/**
 * Whether sparse checkout is enabled. `git sparse-checkout disable` keeps the pattern file, so the config is checked
 * too.
 */
export async function isSparse(repository: Repository): Promise<boolean> {
  if (!existsSync(path.join(repository.gitDirectory, 'info', 'sparse-checkout'))) return false;
  return (await tryGit(repository, ['config', '--type=bool', 'core.sparseCheckout'])) === 'true';
}

const RAW_PATH_OPTIONS = { encoding: 'latin1' } as const;

export async function listHiddenFiles(repository: Repository): Promise<HiddenFiles> {
  const listing = await runGit(repository, ['ls-files', '-z', '-v', '--stage'], RAW_PATH_OPTIONS);
  const pathsOutsideSparseCheckout = new Set(await listEditsOutsideSparseCheckout(repository));
  const hidden: HiddenFiles = new Map();
  for (const [, tag, object = '', rawPath = ''] of listing.matchAll(/(\w) \d+ (\w+) 0\t([^\0]+)\0/g)) {
    if (tag !== 'H' || pathsOutsideSparseCheckout.has(rawPath)) hidden.set(rawPath, object);
  }
  return hidden;
}

/**
 * Lists edited files outside the sparse checkout. Git clears their skip-worktree flag once they are on disk, but still
 * refuses to add them.
 */
async function listEditsOutsideSparseCheckout(repository: Repository): Promise<string[]> {
  if (!(await isSparse(repository))) return [];
  const edited = (await runGit(repository, ['ls-files', '-z', '--modified'], RAW_PATH_OPTIONS))
    .split('\0')
    .filter(Boolean);
  if (edited.length === 0) return [];
  // Even a dry run locks the index, and checks run concurrently, so use a copy.
  using directory = new TempDirectory('index');
  // The output is parsed below, and its quotes depend on the locale.
  const env = { GIT_INDEX_FILE: path.join(directory.path, 'index'), LC_ALL: 'C' };
  copyFileSync(path.join(repository.gitDirectory, 'index'), env.GIT_INDEX_FILE);
  // Git trusts the stat data of files older than the index, so a copy with a fresh mtime would hide a recent edit.
  utimesSync(env.GIT_INDEX_FILE, 1, 1);
  const dryRunOutput = await runGit(repository, ['add', '--update', '--dry-run'], { ...RAW_PATH_OPTIONS, env });
  return edited.filter((rawPath) => !`${dryRunOutput}\n`.includes(` '${rawPath}'\n`));
}

/** Returns the absolute paths of the hidden files. */
export async function listHiddenPaths(repository: Repository): Promise<Set<string>> {
  return toAbsolutePaths(repository, (await listHiddenFiles(repository)).keys());
}

function toAbsolutePaths({ root }: Repository, rawPaths: Iterable<string>): Set<string> {
  return new Set([...rawPaths].map((rawPath) => path.join(root, decodeRawPath(rawPath))));
}

/** Returns the absolute paths of the `hidden` files that differ from the index. */
export async function listHiddenEdits(repository: Repository, hidden: HiddenFiles): Promise<Set<string>> {
  return toAbsolutePaths(repository, (await hashEditedFiles(repository, hidden)).keys());
}

/** Returns the object id of each edited `hidden` file, by raw path, without writing the objects. */
export async function hashEditedFiles(repository: Repository, hidden: HiddenFiles): Promise<Map<string, string>> {
  const existingPaths = [...hidden.keys()].filter((rawPath) => isRegularFile(repository, rawPath));
  const objects = await hashFiles(repository, existingPaths);
  return new Map([...objects].filter(([rawPath, object]) => object !== hidden.get(rawPath)));
}

export function isRegularFile(repository: Repository, rawPath: string): boolean {
  const file = resolveRawPath(repository, rawPath);
  return existsSync(file) && lstatSync(file).isFile();
}

/** Returns the object id of each file, by raw path, without writing the objects. */
export async function hashFiles(repository: Repository, rawPaths: string[]): Promise<Map<string, string>> {
  if (rawPaths.length === 0) return new Map();
  const quotePath = (rawPath: string): string => `"${rawPath.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`;
  const input = rawPaths.map(quotePath).join('');
  const objects = (await runGit(repository, ['hash-object', '--stdin-paths'], { ...RAW_PATH_OPTIONS, input })).split(
    '\n',
  );
  return new Map(rawPaths.map((rawPath, index) => [rawPath, objects[index]!]));
}
