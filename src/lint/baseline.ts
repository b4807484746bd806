import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { t } from '../core/messages.js';
import { computeSum } from '../core/numbers.js';
import { CannotCheckError } from '../core/errors.js';
import { acquireFileLock } from '../core/file-lock.js';
import { formatRelativePath } from '../core/paths.js';
import { parseStoredText, writeStoredFile, type StoredFormat } from '../core/stored.js';
import { readTextFile } from '../core/text-file.js';
import type { Finding, LintResult } from './result.js';

const MAX_BASELINE_BYTES = 64 * 1024 * 1024;
const MAX_SUBJECT_LENGTH = 200;

const entrySchema = z.object({
  file: z.string(),
  rule: z.string(),
  severity: z.enum(['error', 'warning']),
  subject: z.string(),
  count: z.int().check(z.minimum(1)),
});
type BaselineEntry = z.infer<typeof entrySchema>;

const FORMAT: StoredFormat<BaselineEntry[]> = {
  version: 1,
  read: ({ entries }) => z.array(entrySchema).safeParse(entries).data,
  damaged: (file) =>
    new CannotCheckError(
      t('{file} is not a bxshef baseline, or is damaged.', { file }),
      t('Check the path. To start over, delete the file and run with --update-baseline.'),
    ),
};

interface BaselineScope {
  cwd: string;
  skillsDirectory: string;
  /** The ids of the rules that ran. Entries of other rules are neither counted as stale nor removed. */
  rules: string[];
}

/**
 * Hides the `findings` that the baseline `file` lists. With `shouldUpdate`, first rewrites it to list the current
 * findings.
 */
export async function applyBaseline(
  file: string,
  findings: Finding[],
  scope: BaselineScope,
  shouldUpdate: boolean,
): Promise<Pick<LintResult, 'findings' | 'baseline'>> {
  const currentEntries = findings.map((finding) => toEntry(finding, scope));
  const entries = shouldUpdate ? await updateEntries(file, currentEntries, scope) : readEntries(file);

  const remainingEntries = mergeEntries(entries.filter(({ rule }) => scope.rules.includes(rule)));
  const newFindings = findings.filter((finding, index) => {
    const entry = listMatchingKeys(currentEntries[index]!, finding)
      .map((key) => remainingEntries.get(key))
      .find((candidate) => candidate?.count);
    if (!entry) return true;
    entry.count--;
    return false;
  });
  const stale = computeSum([...remainingEntries.values()].map(({ count }) => count));
  return {
    findings: newFindings,
    baseline: {
      file: formatRelativePath(scope.cwd, file),
      hidden: findings.length - newFindings.length,
      stale,
      updated: shouldUpdate,
    },
  };
}

async function updateEntries(
  file: string,
  currentEntries: BaselineEntry[],
  { rules }: BaselineScope,
): Promise<BaselineEntry[]> {
  mkdirSync(path.dirname(file), { recursive: true });
  using _lock = await acquireFileLock(file);
  const retainedEntries = existsSync(file) ? readEntries(file).filter(({ rule }) => !rules.includes(rule)) : [];
  const entries = [...mergeEntries([...retainedEntries, ...currentEntries]).values()].sort((a, b) =>
    getEntryKey(a) < getEntryKey(b) ? -1 : 1,
  );
  writeStoredFile(file, FORMAT, { entries });
  return entries;
}

/** Converts `finding` to an entry. An entry has no line number, so it survives edits elsewhere in the file. */
function toEntry(finding: Finding, { cwd, skillsDirectory }: BaselineScope): BaselineEntry {
  return {
    file: formatRelativePath(skillsDirectory, path.resolve(cwd, finding.file)),
    rule: finding.rule,
    severity: finding.severity,
    subject: finding.symbol ?? finding.sourceLine.replace(/\s+/g, ' ').trim().slice(0, MAX_SUBJECT_LENGTH),
    count: 1,
  };
}

/**
 * Returns the keys of the entries that hide a finding. A later release may raise or lower the severity for the same
 * symbol, and may lower it for the same line.
 */
function listMatchingKeys(entry: BaselineEntry, { symbol, severity }: Finding): string[] {
  const otherSeverityKey = getEntryKey({ ...entry, severity: severity === 'error' ? 'warning' : 'error' });
  return symbol !== undefined || severity === 'warning' ? [getEntryKey(entry), otherSeverityKey] : [getEntryKey(entry)];
}

function getEntryKey({ file, rule, severity, subject }: BaselineEntry): string {
  return JSON.stringify([file, rule, severity, subject]);
}

/** Groups `entries` by key and sums their counts. */
function mergeEntries(entries: BaselineEntry[]): Map<string, BaselineEntry> {
  const merged = new Map<string, BaselineEntry>();
  for (const entry of entries) {
    merged.set(getEntryKey(entry), { ...entry, count: entry.count + (merged.get(getEntryKey(entry))?.count ?? 0) });
  }
  return merged;
}

function readEntries(file: string): BaselineEntry[] {
  if (!existsSync(file)) {
    throw new CannotCheckError(
      t('The baseline {file} does not exist.', { file }),
      t('Create it with --update-baseline.'),
    );
  }
  const { text } = readTextFile(file, MAX_BASELINE_BYTES);
  return text.trim() === '' ? [] : parseStoredText(text, file, FORMAT);
}
