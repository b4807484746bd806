import { existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { acquireFileLock } from '../../core/file-lock.js';
import { getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { tryParseStoredText, writeStoredFile } from '../../core/stored.js';
import { computeInputDigest } from '../files/files.js';
import { formatResultsCsv } from './csv.js';
import { createRunId, readRuns } from './store.js';
import type { AttemptResult, StoredRun } from './types.js';

export const CSV_FILE = 'results.csv';
/** A larger table was not written by bxshef, and is renamed without being read. */
const MAX_TABLE_BYTES = 256 * 1024 * 1024;
/** Stores the digest of the table that was last written. */
const CHECKSUM_FILE = '.results.csv.json';
const CHECKSUM_FORMAT = { version: 1, read: ({ digest }: Record<string, unknown>): unknown => digest };

/** Acquires the lock that guards every read-modify-write of the results and the table in `outputDirectory`. */
export function lockResults(outputDirectory: string): Promise<Disposable> {
  return acquireFileLock(path.join(outputDirectory, CSV_FILE));
}

/** Rebuilds the table from the stored results, under the lock, and returns the runs. On failure it reports a notice. */
export async function refreshCsv(
  outputDirectory: string,
  onNotice?: (text: string) => void,
): Promise<StoredRun[] | undefined> {
  try {
    using _lock = await lockResults(outputDirectory);
    const runs = readRuns(outputDirectory);
    rebuildCsv(outputDirectory, runs, onNotice);
    return runs;
  } catch (error) {
    onNotice?.(describeFailure(error));
    return undefined;
  }
}

/**
 * Writes the table of `runs`, first renaming an existing table that a user edited. The caller must hold the lock. Never
 * throws, since the table is derived data and Excel locks an open file. Also call it before changing a stored result,
 * so that a table with no checksum file can still be distinguished from an edited one.
 */
export function rebuildCsv(
  outputDirectory: string,
  runs: readonly StoredRun[],
  onNotice?: (text: string) => void,
): void {
  const file = path.join(outputDirectory, CSV_FILE);
  const results = runs.flatMap((run) => run.results);
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (
      size !== undefined &&
      (size > MAX_TABLE_BYTES || !isTableUnmodified(outputDirectory, readFileSync(file, 'utf8'), results))
    ) {
      const backupPath = path.join(outputDirectory, `results.edited-${createRunId(new Date())}.csv`);
      renameSync(file, backupPath);
      onNotice?.(
        t('{csvFile} was changed after bxshef wrote it. The changed file is kept as {kept}.', {
          csvFile: CSV_FILE,
          kept: backupPath,
        }),
      );
    }
    const table = formatResultsCsv(results);
    writeFileAtomic(file, table);
    writeStoredFile(path.join(outputDirectory, CHECKSUM_FILE), CHECKSUM_FORMAT, { digest: computeInputDigest(table) });
  } catch (error) {
    onNotice?.(describeFailure(error));
  }
}

function describeFailure(error: unknown): string {
  return t('{csvFile} was not updated ({cause}). The results are saved, and the next run rebuilds it.', {
    csvFile: CSV_FILE,
    cause: getErrorMessage(error),
  });
}

function isTableUnmodified(outputDirectory: string, table: string, results: readonly AttemptResult[]): boolean {
  const checksumFile = path.join(outputDirectory, CHECKSUM_FILE);
  if (
    existsSync(checksumFile) &&
    tryParseStoredText(readFileSync(checksumFile, 'utf8'), checksumFile, CHECKSUM_FORMAT) === computeInputDigest(table)
  )
    return true;
  // The checksum is absent, or the process was killed between the two writes: accept a table whose lines all derive
  // from `results`.
  const lines = table.split('\r\n');
  const expectedLines = new Set(formatResultsCsv(results, lines[0]!.split(',').length).split('\r\n'));
  return lines.every((line) => expectedLines.has(line));
}
