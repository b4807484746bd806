import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownClass: Rule = {
  id: 'unknown-class',
  severity: 'error',
  summary: () => t('Every PHP class that a skill names exists in the code, spelt in the same case.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-class', 'wrong-case') ?? [],
};
