import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

/** A warning, not an error: `unknown-class` accepts a namespace, and sets that pass it must continue to pass. */
export const namespaceAsClass: Rule = {
  id: 'namespace-as-class',
  severity: 'warning',
  summary: () => t('A name that an example uses as a class is not merely a namespace in the code.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('namespace-as-class') ?? [],
};
