import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const uncheckedExample: Rule = {
  id: 'unchecked-example',
  severity: 'warning',
  summary: () => t('An example can be checked against the code.'),
  standard: [],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unchecked') ?? [],
};
