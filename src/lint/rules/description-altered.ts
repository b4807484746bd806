import { t } from '../../core/messages.js';
import { createQuotingFix } from '../quoting-fix.js';
import { getSkillLocation, type Rule } from '../rule.js';

export const descriptionAltered: Rule = {
  id: 'description-altered',
  severity: 'error',
  summary: () => t('Clients read the description as it was typed.'),
  standard: [2],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const altered = skill.frontmatter.fields.get('description')?.altered;
      if (!altered) continue;
      const message = t('{message} Reword it, or let --fix quote and escape the value.', { message: altered.message });
      yield { ...getSkillLocation(skill, altered.offset), message, fix: createQuotingFix(skill, 'description') };
    }
  },
};
