import { LineIndex } from '../core/lines.js';
import { formatRelativePath } from '../core/paths.js';
import type { TextFile } from '../core/text-file.js';
import type { FindingLocation } from './result.js';
import type { SourceLocation } from './rule.js';

const lineIndexCache = new WeakMap<TextFile, LineIndex>();

export function getLineIndex(file: TextFile): LineIndex {
  return lineIndexCache.getOrInsertComputed(file, () => new LineIndex(file.text));
}

/** Converts an offset in a file to a line and column, with the path relative to `cwd`. */
export function resolveSourceLocation({ skill, file, offset }: SourceLocation, cwd: string): FindingLocation {
  if (typeof file === 'string') return { skill, file: formatRelativePath(cwd, file), line: 1, column: 1 };
  return { skill, file: formatRelativePath(cwd, file.path), ...getLineIndex(file).getPosition(offset) };
}
