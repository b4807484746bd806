import { hash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import { hashEditedFiles, type HiddenFiles } from './hidden.js';
import { resolveRawPath, type Repository } from './repository.js';
import { runGit } from './run.js';

const MAX_SCANNED_BYTES = 16 * 1024 * 1024;
const MIN_FRAGMENT_LENGTH = 6;
const TOKEN_SEPARATOR = /[\s'"`=:,;()<>[\]{}@/?&]+/;
/** A plain word or a number, such as `localhost`, can recur in an unrelated edit. */
const COMMON_TOKEN = /^(?:[A-Z]?[a-z]+|[\d.]+)$/;

/** For each hidden file's raw path, the object ids of its edited versions and the digests of the text that they add. */
export type HiddenDigests = Record<string, string[]>;

export const hashFragment = (fragment: string): string => hash('sha256', fragment, 'base64url');

/** Returns the lines and the distinctive tokens of a text. */
function splitFragments(text: string): Set<string> {
  const lines = text.split('\n').map((line) => line.trim());
  const tokens = text.split(TOKEN_SEPARATOR).filter((token) => !COMMON_TOKEN.test(token));
  return new Set([...lines, ...tokens].filter(({ length }) => length >= MIN_FRAGMENT_LENGTH));
}

/**
 * Returns the fragments of a file. Returns none for a binary or oversized file, which is compared by object id only.
 */
export function readFragments(repository: Repository, rawPath: string): Set<string> {
  const file = resolveRawPath(repository, rawPath);
  const text = statSync(file).size > MAX_SCANNED_BYTES ? '' : readFileSync(file, 'latin1');
  return splitFragments(text.includes('\0') ? '' : text);
}

/**
 * Adds the current hidden edits to those that earlier commands recorded, and returns them all. The record identifies
 * an edit after its file was moved or deleted. A file's entry is dropped when the file is no longer hidden.
 */
export async function updateHiddenDigests(repository: Repository, hidden: HiddenFiles): Promise<HiddenDigests> {
  const file = path.join(repository.privateDirectory, 'hidden-edits.json');
  const stored = existsSync(file) ? readChecksummedJson<{ files: HiddenDigests }>(file, t('Delete it.')).files : {};
  const digests = new Map(Object.entries(stored).filter(([rawPath]) => hidden.has(rawPath)));
  for (const [rawPath, object] of await hashEditedFiles(repository, hidden)) {
    const knownDigests = digests.get(rawPath) ?? [];
    if (knownDigests.includes(object)) continue;
    const original = await readOriginalFragments(repository, hidden.get(rawPath)!);
    const added = [...readFragments(repository, rawPath).difference(original)].map(hashFragment);
    digests.set(rawPath, [...new Set([...knownDigests, object, ...added])]);
  }
  const files = Object.fromEntries(digests);
  if (JSON.stringify(files) !== JSON.stringify(stored)) writeChecksummedJson(file, { files });
  return files;
}

async function readOriginalFragments(repository: Repository, object: string): Promise<Set<string>> {
  if (Number(await runGit(repository, ['cat-file', '-s', object])) > MAX_SCANNED_BYTES) return new Set();
  return splitFragments(await runGit(repository, ['cat-file', 'blob', object], { encoding: 'latin1' }));
}
