import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownOption: Rule = {
  id: 'unknown-option',
  severity: 'error',
  summary: () => t('Every option key and JSX prop that a script example hands to the library is one that it takes.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-option') ?? [],
};
