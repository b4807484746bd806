import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const deprecatedName: Rule = {
  id: 'deprecated-name',
  severity: 'warning',
  summary: () => t('A skill recommends nothing that the code marks as deprecated.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('deprecated') ?? [],
};
