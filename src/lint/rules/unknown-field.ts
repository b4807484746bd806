import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { getSkillLocation, type Rule } from '../rule.js';

const SPECIFICATION_FIELDS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];
const CLAUDE_CODE_FIELDS = [
  'when_to_use',
  'argument-hint',
  'arguments',
  'disable-model-invocation',
  'user-invocable',
  'disallowed-tools',
  'model',
  'effort',
  'context',
  'agent',
  'background',
  'hooks',
  'paths',
  'shell',
];
const KNOWN_FIELDS = new Set([...SPECIFICATION_FIELDS, ...CLAUDE_CODE_FIELDS]);

export const unknownField: Rule = {
  id: 'unknown-field',
  severity: 'warning',
  summary: () => t('Every frontmatter key is one that some client reads.'),
  standard: [],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      for (const [key, { keyOffset }] of skill.frontmatter.fields) {
        if (KNOWN_FIELDS.has(key)) continue;
        const advice = formatDidYouMean(key, KNOWN_FIELDS) || ` ${t('Move it under "metadata".')}`;
        yield {
          ...getSkillLocation(skill, keyOffset),
          message: t('Clients ignore the field "{key}".{advice}', { key, advice }),
        };
      }
    }
  },
};
