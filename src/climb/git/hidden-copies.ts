import { existsSync, lstatSync } from 'node:fs';
import path from 'node:path';
import { hashFragment, readFragments, updateHiddenDigests } from './hidden-fragments.js';
import { hashFiles, isRegularFile, isSparse, type HiddenFiles } from './hidden.js';
import { resolveRawPath, decodeRawPath, type Repository } from './repository.js';
import { tryGit, runGit } from './run.js';

/**
 * Returns the changed files that contain a hidden edit: copied, moved, renamed or pasted. It reads the working tree
 * and writes no object, so call it before a snapshot.
 */
export async function findHiddenCopies(repository: Repository, hidden: HiddenFiles): Promise<string[]> {
  const digests = new Set(Object.values(await updateHiddenDigests(repository, hidden)).flat());
  if (hidden.size === 0) return [];
  // A sparse checkout omits files, so an absent file there was not necessarily moved.
  const candidates = (await isSparse(repository)) ? [] : [...hidden];
  const missingFiles = candidates.filter(([rawPath]) => !existsSync(resolveRawPath(repository, rawPath)));
  if (digests.size === 0 && missingFiles.length === 0) return [];

  const { added, modified } = await listChangedFiles(repository);
  const changedPaths = [...added.union(modified)].filter(
    (rawPath) =>
      !hidden.has(rawPath) &&
      isRegularFile(repository, rawPath) &&
      lstatSync(resolveRawPath(repository, rawPath)).size > 0,
  );
  const copies = [];
  for (const [rawPath, object] of await hashFiles(repository, changedPaths)) {
    const isMoved =
      added.has(rawPath) &&
      missingFiles.some(
        ([source, original]) => path.basename(source) === path.basename(rawPath) && original !== object,
      );
    if (isMoved || digests.has(object) || (await containsHiddenText(repository, rawPath, digests)))
      copies.push(decodeRawPath(rawPath));
  }
  return copies;
}

async function listChangedFiles(repository: Repository): Promise<{ added: Set<string>; modified: Set<string> }> {
  const listPaths = async (...args: string[]): Promise<Set<string>> =>
    new Set((await runGit(repository, args, { encoding: 'latin1' })).split('\0').filter(Boolean));
  const diffArguments = ['diff-index', '-z', '--name-only', '--no-renames'];
  const [untracked, staged, modified] = await Promise.all([
    listPaths('ls-files', '-z', '--others', '--exclude-standard'),
    listPaths(...diffArguments, '--diff-filter=A', 'HEAD', '--'),
    listPaths(...diffArguments, 'HEAD', '--'),
  ]);
  return { added: untracked.union(staged), modified };
}

/**
 * Whether the file at `rawPath` contains a fragment from `digests`. A fragment that HEAD already contains is not
 * private.
 */
async function containsHiddenText(repository: Repository, rawPath: string, digests: Set<string>): Promise<boolean> {
  for (const fragment of readFragments(repository, rawPath)) {
    if (!digests.has(hashFragment(fragment))) continue;
    const options = { input: `${fragment}\n`, encoding: 'latin1', env: { LC_ALL: 'C' } } as const;
    const grepOutput = await tryGit(
      repository,
      ['grep', '--quiet', '--fixed-strings', '-f', '-', 'HEAD', '--'],
      options,
    );
    if (grepOutput === undefined) return true;
  }
  return false;
}
