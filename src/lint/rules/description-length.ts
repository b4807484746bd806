import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const MIN_DESCRIPTION_LENGTH = 80;
const MAX_DESCRIPTION_LENGTH = 1024;

export const descriptionLength: Rule = {
  id: 'description-length',
  severity: 'error',
  summary: () => t('The description has 80 to 1024 characters (1 to 1024 with --preset spec).'),
  standard: [2],
  spec: true,
  *check({ skills, preset }) {
    for (const skill of skills) {
      const length = [...(skill.description ?? '')].length;
      const location = getFieldLocation(skill, 'description');
      if (length === 0) {
        yield {
          ...location,
          message: t(
            'The skill has no description. Say what the skill does, on which phrases to take it, and what it is not for.',
          ),
        };
      } else if (length > MAX_DESCRIPTION_LENGTH) {
        yield {
          ...location,
          message: t('The description has {length} characters. Cut it to {limit}.', {
            length,
            limit: MAX_DESCRIPTION_LENGTH,
          }),
        };
      } else if (length < MIN_DESCRIPTION_LENGTH && preset === 'standard') {
        const message = t(
          'The description has {length} characters of at least {least}. Say what the skill does, on which phrases to take it, and what it is not for.',
          { length, least: MIN_DESCRIPTION_LENGTH },
        );
        yield { ...location, message };
      }
    }
  },
};
