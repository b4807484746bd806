import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { acquireFileLock } from '../../core/file-lock.js';
import { parseJsonTree, findJsonProperty } from '../../core/json.js';
import { MAX_TEXT_FILE_BYTES } from '../../core/limits.js';
import { t } from '../../core/messages.js';
import { readTextFile } from '../../core/text-file.js';
import { EVALS_DIRECTORY, SELECTION_FILE } from '../../skills/phrases.js';
import type { Skill } from '../../skills/types.js';
import type { PhraseEntry } from './entries.js';

export function getSelectionFilePath(skill: Skill): string {
  return path.join(skill.dir, EVALS_DIRECTORY, SELECTION_FILE);
}

/** Reads `file` and splits its text where new entries are inserted. Throws if appending could lose or corrupt data. */
export function readForAppending(file: string): { head: string; tail: string; isEmpty: boolean } {
  if (!lstatSync(file, { throwIfNoEntry: false })) return { head: '[', tail: '\n]\n', isEmpty: true };
  const { text, bom, encoding } = readTextFile(file);
  const createAppendError = (reason: string): CannotCheckError =>
    new CannotCheckError(
      t('Cannot add to {file}: {reason}.', { file, reason }),
      t('Correct it; bxshef lint shows how.'),
    );
  if (encoding !== 'utf-8') throw createAppendError(t('it is not in UTF-8'));
  const parsed = parseJsonTree(text);
  if (parsed.error || parsed.root.type !== 'array') throw createAppendError(t('it is not a valid JSON list'));
  const lastEntry = parsed.root.children?.at(-1);
  if (lastEntry && findJsonProperty(lastEntry, 'query')) throw createAppendError(t("it is in skill-creator's format"));
  const insertionOffset = lastEntry ? lastEntry.offset + lastEntry.length : parsed.root.offset + 1;
  return {
    head: (bom ? '\ufeff' : '') + text.slice(0, insertionOffset),
    tail: text.slice(insertionOffset),
    isEmpty: !lastEntry,
  };
}

/** Appends entries to each file and preserves its existing bytes. If any file is rejected, none is written. */
export async function appendPhrases(additions: readonly { file: string; entries: PhraseEntry[] }[]): Promise<void> {
  const additionsByFile = Map.groupBy(
    additions.filter(({ entries }) => entries.length > 0),
    ({ file }) => prepareRealPath(file),
  );
  using locks = new DisposableStack();
  // A fixed order prevents a deadlock between processes.
  for (const file of [...additionsByFile.keys()].sort()) locks.use(await acquireFileLock(file));
  const texts = [...additionsByFile].map(
    ([file, group]) =>
      [
        file,
        renderWithEntries(
          file,
          group.flatMap(({ entries }) => entries),
        ),
      ] as const,
  );
  for (const [file, text] of texts) writeFileAtomic(file, text);
}

/** Creates the directory of `file`, and resolves symlinks, so that two paths to one file share a lock. */
function prepareRealPath(file: string): string {
  if (existsSync(file)) return realpathSync(file);
  mkdirSync(path.dirname(file), { recursive: true });
  return path.join(realpathSync(path.dirname(file)), path.basename(file));
}

/** Returns the text of `file` with `entries` appended, in the file's indentation and line endings. */
function renderWithEntries(file: string, entries: readonly PhraseEntry[]): string {
  const { head, tail, isEmpty } = readForAppending(file);
  const lineEnd = (head + tail).includes('\r\n') ? '\r\n' : '\n';
  const indent = /\n([ \t]+)\{/.exec(head)?.[1] ?? '  ';
  const addedText = JSON.stringify(entries, null, indent).slice(1, -2) + (tail.startsWith(']') ? '\n' : '');
  const text = head + (isEmpty ? '' : ',') + addedText.replaceAll('\n', lineEnd) + tail;
  if (Buffer.byteLength(text) <= MAX_TEXT_FILE_BYTES) return text;
  throw new CannotCheckError(
    t('Cannot add to {file}: it would be too large to read.', { file }),
    t('Add fewer phrases, or delete some from the file.'),
  );
}
