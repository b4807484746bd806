import { t } from '../../core/messages.js';
import { hasUnreadPhrases } from '../../skills/phrases.js';
import { NONE } from '../../skills/types.js';
import type { Rule } from '../rule.js';

const MIN_PHRASES = 3;

export const evalsCoverage: Rule = {
  id: 'evals-coverage',
  severity: 'error',
  summary: () => t('An operational skill has three phrases or more: one for itself, one for a neighbour or <none>.'),
  standard: [8],
  spec: false,
  *check({ skills }) {
    for (const { kind, name, directoryName, phraseFiles } of skills) {
      const file = phraseFiles[0]?.file;
      // A malformed entry may be the phrase that appears to be missing.
      if (kind !== 'operational' || !file || hasUnreadPhrases({ phraseFiles })) continue;
      const phrases = phraseFiles.flatMap((phraseFile) => phraseFile.phrases);
      const answers = phrases.flatMap(({ expected, rejected }) => (rejected ? [NONE] : expected));
      const isThisSkill = (answer: string): boolean => answer === name || answer === directoryName;
      const missingPhrases = [
        phrases.length < MIN_PHRASES &&
          t('{count, plural, one {# more phrase} other {# more phrases}}', { count: MIN_PHRASES - phrases.length }),
        !answers.some(isThisSkill) && t('a phrase that expects "{name}"', { name }),
        answers.every(isThisSkill) && t('a phrase that expects a neighbouring skill or "{none}"', { none: NONE }),
      ].filter(Boolean);
      if (missingPhrases.length === 0) continue;
      yield {
        skill: directoryName,
        file,
        offset: 0,
        message: t('The phrases do not test the skill. Add {needs}.', { needs: missingPhrases.join('; ') }),
      };
    }
  },
};
