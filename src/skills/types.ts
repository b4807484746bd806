import type { Dirent } from 'node:fs';
import type { TextFile, UnreadableFileError } from '../core/text-file.js';

/** The answer that means that no skill applies. */
export const NONE = '<none>';

export interface SkillSet {
  dir: string;
  /** Sorted by depth, then by directory. */
  skills: Skill[];
  strays: Stray[];
  /** In a merged set: the directories whose skills are not in `skills`. */
  omissions?: Omission[];
}

export interface Omission {
  directory: string;
  cause: 'outdated-copy' | 'passed-over' | 'search-limit';
}

/** An entry of the skills directory that appears to be intended as a skill, but that clients do not load. */
export type Stray = { path: string } & (
  | { kind: 'broken-link' | 'loose-file' | 'no-skill-file' }
  /** A directory with a file such as `SKILL.blade.php`, from which a tool generates the skill. */
  | { kind: 'template'; file: string }
);

export interface Skill {
  /** The base name of `dir`. Claude Code lists and invokes the skill by this name. */
  directoryName: string;
  dir: string;
  /** The path of SKILL.md, in the letter case that it has on disk. */
  path: string;
  /** The declared name, else `directoryName`. */
  name: string;
  /** What the author typed, even where YAML would reject or alter it. */
  description: string | undefined;
  /** An operational skill performs a task; a reference skill documents a subject. */
  kind: 'operational' | 'reference';
  /** False with `disable-model-invocation: true`. */
  modelInvocable: boolean;
  /** The depth below the set's directory: usually 1, and 0 for a standalone skill. */
  depth: number;
  /** False for a SKILL.md directly in `skills`, or at the root of a repository. */
  hasOwnDirectory: boolean;
  /** The directories of other skills that are nested inside `dir`. */
  innerSkills: string[];
  /** The direct entries of `dir`. */
  entries: Dirent[];
  /** `file` or `unreadable` is set, never both. */
  file?: TextFile;
  unreadable?: UnreadableFileError;
  frontmatter: Frontmatter;
  /** `evals/selection.json`, and files beside it in skill-creator's format. */
  phraseFiles: PhraseFile[];
}

/** Offsets, here and below, count UTF-16 units in the file's decoded text. */
export interface Span {
  start: number;
  end: number;
}

export interface Problem {
  message: string;
  offset: number;
}

export interface Field {
  keyOffset: number;
  /** The value's source, with its quotes or block header. */
  span: Span;
  /** The value that the author intended; undefined if it cannot be recovered from the source. */
  value: unknown;
  /** Set if YAML or a client silently parses the source to something other than `value`. */
  altered?: Problem;
}

export interface Frontmatter {
  fields: Map<string, Field>;
  /** The errors that a strict YAML parser reports. `field` is set if quoting that field's value fixes the error. */
  problems: (Problem & { field?: string; repeatedKey?: string })[];
  /** False when the problems leave nothing that other checks could rely on. */
  recovered: boolean;
  bodyOffset: number;
}

export interface PhraseFile {
  path: string;
  format: 'selection' | 'skill-creator';
  /** Absent when the file could not be read; `problems` then says why. */
  file?: TextFile;
  /** The well-formed entries. */
  phrases: Phrase[];
  /** Entries with `"confirmed": false`, which no check counts. `index` is the entry's index in the file. */
  unconfirmed: (Phrase & { index: number; source?: string })[];
  problems: Problem[];
}

export interface Phrase {
  input: string;
  /** Skill names or `NONE`; any one of them is a correct answer. Empty if `rejected` is set. */
  expected: string[];
  /** From `should_trigger: false`: every answer except this skill is correct. */
  rejected?: string;
  notes?: string;
  inputOffset: number;
  /** One for each of `expected`. */
  expectedOffsets: number[];
}

/** SKILL.md, or a Markdown file beside it. */
export interface Document {
  file: TextFile;
  /** The body's leaf blocks in order; frontmatter is in none of them. */
  blocks: Block[];
}

/** Whole lines of a document, with any list or quote markers that they start with. */
export type Block = Span &
  (
    | { kind: 'heading'; level: number }
    /** A paragraph, a list item's text, a table or HTML. */
    | { kind: 'prose' }
    /** `content` excludes the fence lines. `language` is in lower case, and empty if the fence names none. */
    | { kind: 'code'; language: string; content: Span }
  );
