import { existsSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { readTextFileLossy, UnreadableFileError } from '../core/text-file.js';
import { readFrontmatter, createUnusableFrontmatter } from './frontmatter/read.js';
import { EVALS_DIRECTORY, readPhraseFiles } from './phrases.js';
import type { Frontmatter, Skill } from './types.js';

export const SKILL_FILE = 'SKILL.md';
const REPOSITORY_ROOT_MARKER = /^(?:\.git(?:hub|ignore)?|package\.json|composer\.json|README\.md)$/;

/** Returns the name of the skill file among `entries`, matched case-insensitively; an exact match takes precedence. */
export function findSkillFileName(entries: Dirent[]): string | undefined {
  const names = entries.map((entry) => entry.name).filter((name) => name.toLowerCase() === SKILL_FILE.toLowerCase());
  return names.includes(SKILL_FILE) ? SKILL_FILE : names[0];
}

/** Reads the skill in `directory`. Never throws on an invalid file: the problem is part of the result. */
export function readSkill(
  directory: string,
  entries: Dirent[],
  nesting: Pick<Skill, 'depth' | 'innerSkills'> = { depth: 1, innerSkills: [] },
): Skill {
  const directoryName = path.basename(directory);
  const file = path.join(directory, findSkillFileName(entries) ?? SKILL_FILE);
  const source = readSource(file);
  const frontmatter = source.file ? readFrontmatter(source.file.text) : createUnusableFrontmatter();
  const name = getFrontmatterText(frontmatter, 'name') ?? directoryName;
  const hasEvals = entries.some((entry) => entry.name === EVALS_DIRECTORY && !entry.isFile());
  return {
    directoryName,
    dir: directory,
    path: file,
    ...nesting,
    hasOwnDirectory:
      nesting.depth > 0 ||
      (directoryName !== 'skills' && !entries.some(({ name }) => REPOSITORY_ROOT_MARKER.test(name))),
    entries,
    name,
    description: getFrontmatterText(frontmatter, 'description'),
    kind: inferSkillKind(name, frontmatter),
    modelInvocable: ![true, 'true'].includes(frontmatter.fields.get('disable-model-invocation')?.value as boolean),
    ...source,
    frontmatter,
    phraseFiles: hasEvals ? readPhraseFiles(directory, name) : [],
  };
}

/** Whether a skill that is checked alone has a sibling directory with the skill `name`. */
export function hasSiblingSkill({ depth, dir }: Skill, name: string): boolean {
  return depth === 0 && existsSync(path.join(dir, '..', name, SKILL_FILE));
}

/** Returns the trimmed value of field `key`, or undefined if it is absent, blank or not a string. */
export function getFrontmatterText(frontmatter: Frontmatter, key: string): string | undefined {
  const value = frontmatter.fields.get(key)?.value;
  return (typeof value === 'string' && value.trim()) || undefined;
}

function readSource(file: string): Pick<Skill, 'file' | 'unreadable'> {
  try {
    return { file: readTextFileLossy(file) };
  } catch (error) {
    if (error instanceof UnreadableFileError) return { unreadable: error };
    throw error;
  }
}

function inferSkillKind(name: string, frontmatter: Frontmatter): Skill['kind'] {
  const declaredKind = (frontmatter.fields.get('metadata')?.value as { kind?: unknown } | null | undefined)?.kind;
  if (declaredKind === 'operational' || declaredKind === 'reference') return declaredKind;
  return /-(?:new|use|add|make)-/.test(name) ? 'operational' : 'reference';
}
