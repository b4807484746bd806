import { existsSync, lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { decodeRawPath } from '../git/repository.js';
import { runGit } from '../git/run.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import { getClimbDirectory, STATE_DIRECTORY } from '../state/store.js';
import type { Climb } from '../state/types.js';
import type { Checkout } from './checkout.js';

/**
 * The size and ctime of each file that a check can read and no commit holds: ignored files, hidden files and the
 * climb's `data/`. Keyed by path relative to the first repository's root.
 */
export type InputStamps = Map<string, string>;

const getStampsFile = (root: string, name: string): string => path.join(getClimbDirectory(root, name), 'inputs.json');

export async function scanInputs(checkouts: Checkout[], name: string): Promise<InputStamps> {
  const roots = checkouts.map(({ repository }) => repository.root);
  const stamps: InputStamps = new Map();
  const visitPath = (file: string, key: string): void => {
    try {
      const stats = lstatSync(file);
      if (!stats.isDirectory()) stamps.set(key, `${stats.size} ${stats.ctimeMs}`);
      else if (!roots.includes(path.resolve(file)))
        for (const entry of readdirSync(file))
          if (entry !== '.git') visitPath(`${file}/${entry}`, path.join(key, entry));
    } catch {
      // The file is absent, or as unreadable to the check as it is here.
    }
  };
  for (const { repository, hidden } of checkouts) {
    const prefix = path.relative(roots[0]!, repository.root);
    const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', `:!${STATE_DIRECTORY}`];
    const ignored = (await runGit(repository, args)).split('\0').filter(Boolean);
    for (const file of [...ignored, ...hidden.keys().map(decodeRawPath)])
      visitPath(`${repository.root}/${file}`, prefix ? path.join(prefix, file) : file);
  }
  const dataDirectory = path.join(getClimbDirectory(roots[0]!, name), 'data');
  visitPath(dataDirectory, formatRelativePath(roots[0]!, dataDirectory));
  return stamps;
}

/** Returns the stamps recorded when the best commit was measured; undefined if the climb has no `inputs.json`. */
export function readInputStamps(root: string, name: string): InputStamps | undefined {
  const file = getStampsFile(root, name);
  if (!existsSync(file)) return undefined;
  return new Map(Object.entries(readChecksummedJson<{ files: Record<string, string> }>(file, t('Delete it.')).files));
}

/** Records the current stamps as those with which the best commit was measured. */
export async function recordInputs(checkouts: Checkout[], name: string): Promise<void> {
  const files = Object.fromEntries(await scanInputs(checkouts, name));
  writeChecksummedJson(getStampsFile(checkouts[0]!.repository.root, name), { files });
}

/** Calls `callback`, and records as unchanged the inputs that only it wrote, such as a paid check's cache. */
export async function acceptWrittenInputs<Result>(
  checkouts: Checkout[],
  climb: Climb | undefined,
  callback: () => Promise<Result>,
): Promise<Result> {
  const { root } = checkouts[0]!.repository;
  const recordedStamps = climb?.settings.isPaid ? readInputStamps(root, climb.name) : undefined;
  if (!climb || !recordedStamps) return callback();
  const before = await scanInputs(checkouts, climb.name);
  try {
    return await callback();
  } finally {
    const after = await scanInputs(checkouts, climb.name);
    for (const file of listChangedInputs(before, after).filter(
      (input) => before.get(input) === recordedStamps.get(input),
    )) {
      if (after.has(file)) recordedStamps.set(file, after.get(file)!);
      else recordedStamps.delete(file);
    }
    writeChecksummedJson(getStampsFile(root, climb.name), { files: Object.fromEntries(recordedStamps) });
  }
}

export function listChangedInputs(before: InputStamps, after: InputStamps): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter((file) => before.get(file) !== after.get(file));
}

const stripExtension = (file: string): string => file.slice(0, file.length - path.extname(file).length);

/** Returns those of `files` that a line added by the edit names, other than a line of an ignore file. */
export async function listReferencedInputs(checkouts: Checkout[], files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  const words = new Set<string>();
  /** The words as paths from the directory of the file that contains them. */
  const relativePaths = new Set<string>();
  const committedStems = new Set<string>();
  for (const { repository, head, tree } of checkouts) {
    const prefix = path.relative(checkouts[0]!.repository.root, repository.root);
    const patchArguments = ['diff-tree', '-p', '-U0', head.tree, tree, '--', ':(glob,exclude)**/.gitignore'];
    const patch = await runGit(repository, patchArguments, { settings: ['core.quotePath=false'] });
    let directory = prefix;
    for (const [line, editedFile] of patch.matchAll(/^\+(?:\+\+ "?b\/(.*)|.*)/gm)) {
      if (editedFile !== undefined) directory = path.join(prefix, path.dirname(editedFile));
      else
        for (const [word] of line.matchAll(/[\p{L}\p{N}_./-]+/gu)) {
          words.add(word.replace(/^(?:\.*\/)+/, ''));
          relativePaths.add(path.join(directory, word));
        }
    }
    for (const file of (await runGit(repository, ['ls-tree', '-r', '-z', '--name-only', tree])).split('\0'))
      committedStems.add(stripExtension(path.basename(file)));
  }
  return files.filter((file) => {
    const baseName = path.basename(file);
    if (words.has(file) || (baseName.includes('.') && relativePaths.has(file))) return true;
    // `./util.js` in a source file names the committed `util.ts`, and not the `dist/util.js` that is built from it.
    const baseNames = committedStems.has(stripExtension(baseName)) ? [] : [baseName];
    // An import omits the extension, and a bare name with no extension or directory is too common to be a reference.
    return [...baseNames, stripExtension(file)].some((name) => /[./]/.test(name) && words.has(name));
  });
}
