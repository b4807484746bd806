import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const nameReserved: Rule = {
  id: 'name-reserved',
  severity: 'warning',
  summary: () => t('The name has no word that Anthropic reserves.'),
  standard: [1],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const [word] = /anthropic|claude/i.exec(skill.name) ?? [];
      if (!word) continue;
      const message = t('An upload to Claude refuses a name with the reserved word "{word}". Rename the skill.', {
        word,
      });
      yield { ...getFieldLocation(skill, 'name'), message };
    }
  },
};
