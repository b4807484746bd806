import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownExport: Rule = {
  id: 'unknown-export',
  severity: 'error',
  summary: () => t('Every name that a script example imports is exported by that entry point of the package.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-export') ?? [],
};
