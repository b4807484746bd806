import type { SourceText } from '../language.js';
import { readTransientBytes, readPhpText } from './declarations/read-source.js';
import type { SourceTree } from '../source-tree.js';

/**
 * Searches the library's PHP files for text. Each search reads all of them, so use it only for names that are otherwise
 * unresolved.
 */
export class SourceSearch {
  private readonly results = new Map<string, SourceText[]>();

  constructor(private readonly tree: SourceTree) {}

  /** Returns the files that contain any of `needles`. */
  findFilesContaining(...needles: string[]): SourceText[] {
    return this.results.getOrInsertComputed(needles.join('\n'), () =>
      this.tree.phpFiles
        .filter(({ path, role }) => {
          const bytes = role === 'library' && readTransientBytes(path);
          return bytes && needles.some((needle) => bytes.includes(needle));
        })
        .map(({ path }) => ({ path, text: readPhpText(path) })),
    );
  }

  /** Whether any file contains `text` as a complete string literal, or contains any of `alternatives`. */
  hasString(text: string, ...alternatives: string[]): boolean {
    return this.findFilesContaining(`'${text}'`, `"${text}"`, ...alternatives).length > 0;
  }
}
