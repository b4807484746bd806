import path from 'node:path';
import { t } from '../../core/messages.js';
import { getSkillLocation, type Rule } from '../rule.js';

export const symlinkedFile: Rule = {
  id: 'symlinked-file',
  severity: 'warning',
  summary: () => t('SKILL.md is a file, not a link.'),
  standard: [12],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const name = path.basename(skill.path);
      if (!skill.entries.some((entry) => entry.name === name && entry.isSymbolicLink())) continue;
      yield {
        ...getSkillLocation(skill),
        message: t('Codex does not find a {name} that is a link. Link the whole directory instead.', { name }),
      };
    }
  },
};
