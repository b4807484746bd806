import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { writeFileAtomic } from '../core/atomic-write.js';
import { t } from '../core/messages.js';
import { CannotCheckError, getErrorMessage } from '../core/errors.js';
import { acquireFileLock } from '../core/file-lock.js';
import { readTextFileLossy, type TextFile } from '../core/text-file.js';
import type { Fix, RuleViolation } from './rule.js';

/** Rewrites the files that have fixes, and returns their paths. A file that changed after it was read is skipped. */
export async function applyFixes(violations: readonly RuleViolation[]): Promise<string[]> {
  const fixesByFile = new Map<TextFile, Fix[]>();
  for (const { file, fix } of violations) {
    if (fix && typeof file !== 'string') fixesByFile.getOrInsert(file, []).push(fix);
  }
  const writtenPaths: string[] = [];
  for (const [file, fixes] of fixesByFile) {
    const text = computeFixedText(file, fixes);
    if (text !== undefined && (await replaceIfUnchanged(file, text))) writtenPaths.push(file.path);
  }
  return writtenPaths;
}

async function replaceIfUnchanged(file: TextFile, text: string): Promise<boolean> {
  try {
    using _lock = await acquireFileLock(file.path);
    if (!existsSync(file.path) || !isDeepStrictEqual(readTextFileLossy(file.path), file)) return false;
    writeFileAtomic(file.path, text);
    return true;
  } catch (error) {
    if (error instanceof CannotCheckError) throw error;
    throw new CannotCheckError(
      t('Cannot rewrite {path}: {cause}.', { path: file.path, cause: getErrorMessage(error) }),
      t('Make its directory writable.'),
    );
  }
}

/** Returns the text of `file` with `fixes` applied, or undefined if it must not be rewritten. */
function computeFixedText(file: TextFile, fixes: Fix[]): string | undefined {
  const shouldReencode = fixes.some((fix) => fix.kind === 'save-as-utf-8');
  // Writing the file as UTF-8 would change bytes outside the fixes.
  if (file.encoding !== 'utf-8' && !shouldReencode) return undefined;
  const replacements = fixes.filter((fix) => fix.kind === 'replace').sort((a, b) => b.span.start - a.span.start);
  let { text } = file;
  for (const { span, text: replacement } of replacements) {
    text = text.slice(0, span.start) + replacement + text.slice(span.end);
  }
  return file.bom && !shouldReencode ? `\ufeff${text}` : text;
}
