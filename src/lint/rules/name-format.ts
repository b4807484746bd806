import { t } from '../../core/messages.js';
import { getFrontmatterText } from '../../skills/skill.js';
import { getFieldLocation, type Rule } from '../rule.js';

const MAX_NAME_LENGTH = 64;

export const nameFormat: Rule = {
  id: 'name-format',
  severity: 'error',
  summary: () => t('The name is 1 to 64 lower-case letters, digits and single hyphens.'),
  standard: [1],
  spec: true,
  *check({ skills, preset }) {
    for (const skill of skills) {
      const name = getFrontmatterText(skill.frontmatter, 'name');
      // Invalid YAML may hide the name, and is reported by `frontmatter-yaml`.
      if (name === undefined && skill.frontmatter.problems.length > 0) continue;
      const message =
        name === undefined
          ? t('The skill has no name. Add "name: {directoryName}".', { directoryName: skill.directoryName })
          : describeSkillNameProblem(name);
      if (!message) continue;
      // The specification's own validator accepts lower-case letters of any alphabet.
      const mild =
        preset === 'spec' && !!name && !describeSkillNameProblem(name.normalize().replace(/[\p{Ll}\p{Lo}]/gu, 'a'));
      yield { ...getFieldLocation(skill, 'name'), message, mild };
    }
  },
};

/** Returns why `name` is not a valid skill name, or undefined if it is valid. */
export function describeSkillNameProblem(name: string): string | undefined {
  const invalidCharacter = /[^a-z0-9-]/u.exec(name)?.[0];
  if (invalidCharacter)
    return t('The name has "{invalidCharacter}". Use lower-case Latin letters, digits and hyphens only.', {
      invalidCharacter,
    });
  if (/^-|--|-$/.test(name)) return t('The name has a leading, trailing or doubled hyphen. Remove it.');
  if (name.length > MAX_NAME_LENGTH)
    return t('The name has {length} characters. Shorten it to {maxLength}.', {
      length: name.length,
      maxLength: MAX_NAME_LENGTH,
    });
  return undefined;
}
