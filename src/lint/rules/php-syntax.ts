import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const phpSyntax: Rule = {
  id: 'php-syntax',
  severity: 'warning',
  summary: () => t('A PHP example that is offered as a whole file parses.'),
  standard: [5],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('php-syntax') ?? [],
};
