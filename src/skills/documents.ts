import { realpathSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { formatRelativePath, isPathInside } from '../core/paths.js';
import { readTextFileLossy, UnreadableFileError, type TextFile } from '../core/text-file.js';
import { isToolEntry, tryReadDirectory, resolveEntryType } from './directory-entries.js';
import { parseMarkdownBlocks } from './markdown.js';
import { EVALS_DIRECTORY } from './phrases.js';
import { isUndecodable } from './invalid-bytes.js';
import type { Block, Document, Skill } from './types.js';

interface SkillDocuments {
  read: Document[];
  /** Files in an encoding that was not specified. */
  undecodable: TextFile[];
  unreadable: { path: string; error: UnreadableFileError }[];
}

const cache = new WeakMap<Skill, SkillDocuments>();

/**
 * Returns the documents of `skill`: SKILL.md, then the Markdown files beside and below it, except in `evals/` and
 * nested skills.
 */
export function getSkillDocuments(skill: Skill): Document[] {
  return loadDocuments(skill).read;
}

/** Returns the document of SKILL.md, or undefined if it could not be read or decoded. */
export function getMainDocument(skill: Skill): Document | undefined {
  const [first] = getSkillDocuments(skill);
  return first?.file === skill.file ? first : undefined;
}

export function getUnreadableDocuments(skill: Skill): SkillDocuments['unreadable'] {
  return loadDocuments(skill).unreadable;
}

/** Returns every Markdown file that was read, whether or not it could be decoded. */
export function listMarkdownFiles(skill: Skill): TextFile[] {
  const { read, undecodable } = loadDocuments(skill);
  return [...read.map(({ file }) => file), ...undecodable];
}

function loadDocuments(skill: Skill): SkillDocuments {
  return cache.getOrInsertComputed(skill, readDocumentFiles);
}

function readDocumentFiles(skill: Skill): SkillDocuments {
  const documents: SkillDocuments = { read: [], undecodable: [], unreadable: [] };
  const addFile = (file: TextFile, bodyOffset: number): void => {
    if (isUndecodable(file)) documents.undecodable.push(file);
    else documents.read.push(createLazyDocument(file, bodyOffset));
  };
  if (skill.file) addFile(skill.file, skill.frontmatter.bodyOffset);
  for (const markdownPath of findOtherMarkdownPaths(skill)) {
    try {
      addFile(readTextFileLossy(markdownPath), 0);
    } catch (error) {
      if (!(error instanceof UnreadableFileError)) throw error;
      documents.unreadable.push({ path: markdownPath, error });
    }
  }
  return documents;
}

/**
 * Returns a document that parses `blocks` on first access. Parsing takes as long as all the form rules together, and
 * most documents never need it.
 */
function createLazyDocument(file: TextFile, bodyOffset: number): Document {
  let blocks: Block[] | undefined;
  return {
    file,
    get blocks() {
      return (blocks ??= parseMarkdownBlocks(file.text, bodyOffset));
    },
  };
}

function findOtherMarkdownPaths(skill: Skill): string[] {
  const siblingEntries = skill.entries.filter(
    ({ name }) => name !== EVALS_DIRECTORY && name !== path.basename(skill.path),
  );
  if (skill.hasOwnDirectory) return [...iterateMarkdownPaths(skill.dir, siblingEntries, skill, new Set())];
  // The directory is the root of a repository, whose changelog and manual are not part of the skill.
  const isReferenced = (name: string): boolean =>
    /^references?(?:\/|$)/.test(name) || !!skill.file?.text.includes(name);
  const referencedEntries = siblingEntries.filter(({ name }) => isReferenced(name));
  return [...iterateMarkdownPaths(skill.dir, referencedEntries, skill, new Set())].filter((file) =>
    isReferenced(formatRelativePath(skill.dir, file)),
  );
}

function* iterateMarkdownPaths(
  directory: string,
  entries: Dirent[],
  skill: Skill,
  visitedTargets: Set<string>,
): Generator<string> {
  for (const entry of entries) {
    if (isToolEntry(entry)) continue;
    const entryPath = path.join(directory, entry.name);
    if (skill.innerSkills.includes(entryPath)) continue;
    if (resolveEntryType(directory, entry) !== 'directory') {
      if (/\.md$/i.test(entry.name)) yield entryPath;
    } else if (!entry.isSymbolicLink() || visitLinkTarget(entryPath, skill.dir, visitedTargets)) {
      yield* iterateMarkdownPaths(entryPath, tryReadDirectory(entryPath) ?? [], skill, visitedTargets);
    }
  }
}

/**
 * Adds the target of `link` to `visitedTargets` and returns true, unless it overlaps `skillDirectory` or a visited
 * target: following such a link would repeat files or loop.
 */
function visitLinkTarget(link: string, skillDirectory: string, visitedTargets: Set<string>): boolean {
  const target = realpathSync(link);
  if (
    [realpathSync(skillDirectory), ...visitedTargets].some(
      (visitedDirectory) => isPathInside(visitedDirectory, target) || isPathInside(target, visitedDirectory),
    )
  ) {
    return false;
  }
  visitedTargets.add(target);
  return true;
}
