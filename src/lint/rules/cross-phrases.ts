import { t } from '../../core/messages.js';
import { hasUnreadPhrases } from '../../skills/phrases.js';
import type { Skill } from '../../skills/types.js';
import { findSimilarDescriptions } from '../similar-descriptions.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const crossPhrases: Rule = {
  id: 'cross-phrases',
  severity: 'warning',
  summary: () => t('Skills with look-alike descriptions have a phrase that tells them apart.'),
  standard: [8],
  spec: false,
  *check({ skills }) {
    for (const [skill, otherSkill] of findSimilarDescriptions(skills.filter(({ modelInvocable }) => modelInvocable))) {
      if (
        hasCrossPhrase(skill, otherSkill) ||
        hasCrossPhrase(otherSkill, skill) ||
        [skill, otherSkill].some(hasUnreadPhrases)
      )
        continue;
      const message = t(
        'The description is much like that of "{name}", and no phrase tells the two apart. Add one that expects "{name}" to this skill\'s evals/selection.json.',
        { name: otherSkill.name },
      );
      yield { ...getFieldLocation(skill, 'description'), message };
    }
  },
};

/** Whether a phrase of `skill` expects `otherSkill` and not `skill` itself. */
function hasCrossPhrase(skill: Skill, otherSkill: Skill): boolean {
  return skill.phraseFiles.some(({ phrases }) =>
    phrases.some(({ expected }) => expected.includes(otherSkill.name) && !expected.includes(skill.name)),
  );
}
