import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownMember: Rule = {
  id: 'unknown-member',
  severity: 'error',
  summary: () => t('Every method, constant and enum case that a skill uses exists in its class.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-member') ?? [],
};
