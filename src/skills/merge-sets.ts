import path from 'node:path';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { formatRelativePath, isPathInside } from '../core/paths.js';
import { isClientDirectory } from './clients.js';
import { toPhraseKey } from './phrases.js';
import type { Omission, Phrase, PhraseFile, Skill, SkillSet } from './types.js';

interface SetMember {
  skill: Skill;
  setDirectory: string;
}

/**
 * Merges a project's sets into the one set that a client would list. Copies of a skill become one skill, with the
 * phrases of all of them. Throws if two different skills would be installed under one name.
 */
export function mergeSkillSets(sets: readonly SkillSet[], cwd: string): Required<SkillSet> {
  const members: SetMember[] = [];
  const membersByName = new Map<string, SetMember>();
  const omissions: Omission[] = [];
  // A source directory takes precedence over a client's directory, which may hold an installed copy.
  for (const set of sets.toSorted((a, b) => Number(isClientDirectory(a.dir)) - Number(isClientDirectory(b.dir)))) {
    for (const skill of set.skills) {
      const member = { skill, setDirectory: set.dir };
      const original = membersByName.get(skill.name) ?? membersByName.get(skill.directoryName);
      if (!original || areSiblings(original.skill, skill)) {
        members.push(member);
        membersByName.set(skill.name, member).set(skill.directoryName, member);
        continue;
      }
      if (original.skill.name !== skill.name || original.skill.description !== skill.description) {
        requireInstalledCopy(original, member, cwd);
        omissions.push({ directory: skill.dir, cause: 'outdated-copy' });
      }
      original.skill = { ...original.skill, phraseFiles: mergePhraseFiles(original.skill, skill) };
    }
  }
  return {
    dir: sets.map((set) => set.dir).reduce(getCommonAncestor),
    skills: members.map(({ skill }) => skill),
    strays: sets.flatMap(({ strays }) => strays),
    omissions,
  };
}

/** Siblings are never copies. If their names collide, the `name-folder` rule and eval report it. */
function areSiblings(first: Skill, second: Skill): boolean {
  return path.dirname(first.dir) === path.dirname(second.dir);
}

/** Throws unless `duplicate` is in a client directory and `original` is not, which makes it an installed copy. */
function requireInstalledCopy(original: SetMember, duplicate: SetMember, cwd: string): void {
  if (isClientDirectory(duplicate.setDirectory) && !isClientDirectory(original.setDirectory)) return;
  const { name, directoryName } = duplicate.skill;
  throw new CannotCheckError(
    t('{first} and {second} are different skills with the same name, "{name}".', {
      first: formatRelativePath(cwd, original.skill.path),
      second: formatRelativePath(cwd, duplicate.skill.path),
      name: [original.skill.name, original.skill.directoryName].includes(name) ? name : directoryName,
    }),
    t('Rename one of them, or select one set with --dir.'),
  );
}

function mergePhraseFiles(original: Skill, copy: Skill): PhraseFile[] {
  const getKey = ({ input, expected }: Phrase): string => JSON.stringify([toPhraseKey(input), expected.toSorted()]);
  const keys = new Set(original.phraseFiles.flatMap((file) => [...file.phrases, ...file.unconfirmed]).map(getKey));
  const isNew = (phrase: Phrase): boolean => !keys.has(getKey(phrase));
  const additions = copy.phraseFiles
    .map((file) => ({ ...file, phrases: file.phrases.filter(isNew), unconfirmed: file.unconfirmed.filter(isNew) }))
    .filter(({ phrases, unconfirmed, problems }) => phrases.length + unconfirmed.length + problems.length > 0);
  return [...original.phraseFiles, ...additions];
}

function getCommonAncestor(first: string, second: string): string {
  const parent = path.dirname(first);
  return isPathInside(first, second) || parent === first ? first : getCommonAncestor(parent, second);
}
