import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownConfigKey: Rule = {
  id: 'unknown-config-key',
  severity: 'warning',
  summary: () => t("Every key that a skill sets or reads in the library's configuration is one that it declares."),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-config-key') ?? [],
};
