import path from 'node:path';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { findClientsForDirectory } from '../../skills/clients.js';
import { getUnreadableDocuments } from '../../skills/documents.js';
import { SKILL_FILE } from '../../skills/skill.js';
import type { SkillSet, Stray } from '../../skills/types.js';
import { getSkillLocation, type RuleViolation, type Rule } from '../rule.js';

export const skillFile: Rule = {
  id: 'skill-file',
  severity: 'error',
  summary: () => t('Each skill is a readable file at <skills>/<name>/SKILL.md.'),
  standard: [12],
  spec: true,
  *check({ set }) {
    for (const skill of set.skills) {
      const name = path.basename(skill.path);
      if (name !== SKILL_FILE) {
        yield {
          ...getSkillLocation(skill),
          message: t('Clients do not load "{name}". Rename it to {skillFile}.', { name, skillFile: SKILL_FILE }),
        };
      }
      if (skill.depth === 0 && skill.directoryName === 'skills') {
        const message = t(
          'Claude Code and Qwen Code load no {skillFile} directly in "skills". Move it to a directory named after the skill.',
          { skillFile: SKILL_FILE },
        );
        yield { skill: skill.directoryName, file: skill.path, offset: 0, message, mild: true };
      }
      const skillFileErrors = skill.unreadable ? [{ path: skill.path, error: skill.unreadable }] : [];
      for (const { path: file, error } of [...skillFileErrors, ...getUnreadableDocuments(skill)]) {
        const message = t('The file was not checked: {reason}. {nextStep}', {
          reason: error.reason,
          nextStep: error.nextStep,
        });
        yield { skill: skill.directoryName, file, offset: 0, message, mild: file !== skill.path };
      }
    }
    yield* findTooDeepSkills(set);
    for (const stray of set.strays) yield createDirectoryViolation(stray.path, describeStray(stray));
  },
};

/** Yields one violation for each directory whose skills are nested deeper than some client searches. */
function* findTooDeepSkills({ dir: setDirectory, skills }: SkillSet): Generator<RuleViolation> {
  const skillsByParent = Map.groupBy(
    skills.filter(({ depth }) => depth > 1),
    (skill) => path.dirname(skill.dir),
  );
  for (const [parent, nestedSkills] of skillsByParent) {
    const clients = findClientsForDirectory(setDirectory).filter(({ depth }) => depth < nestedSkills[0]!.depth);
    if (clients.length === 0) continue;
    const titles = clients.map(({ title }) => title).join(' and ');
    const names = nestedSkills.map((skill) => formatRelativePath(setDirectory, skill.dir)).join(', ');
    yield createDirectoryViolation(
      parent,
      t('{titles} will not load skills that are nested this deep: {names}. Move them up.', { titles, names }),
    );
  }
}

function describeStray(stray: Stray): string {
  switch (stray.kind) {
    case 'broken-link':
      return t('This link leads nowhere, so no skill is loaded from it. Repair or remove it.');
    case 'loose-file':
      return t('Clients load no skill from a loose file. Move it to <name>/{skillFile}.', { skillFile: SKILL_FILE });
    case 'no-skill-file':
      return t('This directory has no {skillFile}, so it is not loaded. Add or rename the file.', {
        skillFile: SKILL_FILE,
      });
    case 'template':
      return t(
        '{file} was not checked, and clients load only {skillFile}. Rename it, or lint the skill that is made from it.',
        { file: stray.file, skillFile: SKILL_FILE },
      );
  }
}

function createDirectoryViolation(directory: string, message: string): RuleViolation {
  return { skill: path.basename(directory), file: directory, offset: 0, message, mild: true };
}
