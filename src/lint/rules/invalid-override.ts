import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const invalidOverride: Rule = {
  id: 'invalid-override',
  severity: 'error',
  summary: () =>
    t('PHP would accept every class in an example as an heir of the class, interface or trait in the code.'),
  standard: [5],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('invalid-override') ?? [],
};
