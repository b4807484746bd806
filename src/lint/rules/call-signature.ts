import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const callSignature: Rule = {
  id: 'call-signature',
  severity: 'warning',
  summary: () => t('Every call in a PHP example fits the signature in the code.'),
  standard: [5],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('call-signature') ?? [],
};
