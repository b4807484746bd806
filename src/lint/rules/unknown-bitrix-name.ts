import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownBitrixName: Rule = {
  id: 'unknown-bitrix-name',
  severity: 'warning',
  summary: () => t("No module, component or event in an example is a misspelling of one in the portal's index."),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-bitrix-name') ?? [],
};
