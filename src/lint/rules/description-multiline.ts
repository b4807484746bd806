import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const descriptionMultiline: Rule = {
  id: 'description-multiline',
  severity: 'warning',
  summary: () => t('The description is on the line of its key.'),
  standard: [2],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const field = skill.frontmatter.fields.get('description');
      if (!field || !skill.description || !/[\r\n]/.test(skill.file.text.slice(field.keyOffset, field.span.end)))
        continue;
      const message = t(
        'Clients that read line by line see only the first line of the description. Put it on one line.',
      );
      yield { ...getFieldLocation(skill, 'description'), message };
    }
  },
};
