import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const evalsRequired: Rule = {
  id: 'evals-required',
  severity: 'error',
  summary: () => t('An operational skill has evals/selection.json.'),
  standard: [8],
  spec: false,
  *check({ skills }) {
    for (const skill of skills) {
      if (skill.kind !== 'operational' || skill.phraseFiles.length > 0) continue;
      const message = t(
        'An operational skill needs phrases to test it with. Add evals/selection.json, or set "metadata.kind: reference" if the skill only explains.',
      );
      yield { ...getFieldLocation(skill, 'name'), message };
    }
  },
};
