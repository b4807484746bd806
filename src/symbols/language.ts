import type { Document } from '../skills/types.js';
import type { Mention } from './mention.js';

/** A complete source file, such as a file of an agent's solution. */
export interface SourceText {
  path: string;
  text: string;
}

/**
 * Finds the uses of a library in texts of one language, and resolves them against the library's declarations. It
 * ignores other languages. Mentions may be in any order, and a text without mentions may be absent from the result.
 */
export interface Language {
  /** Whether the library itself declares a name that matches `pattern`. */
  declares(pattern: RegExp): boolean;
  /** `skills` holds the documents of each skill. Names are resolved across the prose and snippets of a skill. */
  findMentionsInSkills(skills: readonly (readonly Document[])[]): Promise<Map<Document, Mention[]>>;
  /** `files` form one program, so they may reference each other. */
  findMentionsInFiles(files: readonly SourceText[]): Promise<Map<SourceText, Mention[]>>;
}
