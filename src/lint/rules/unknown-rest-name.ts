import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownRestName: Rule = {
  id: 'unknown-rest-name',
  severity: 'warning',
  summary: () =>
    t("Every REST method that a skill calls, and every event that it binds, is in Bitrix24's documentation."),
  standard: [4],
  spec: true,
  check: ({ code }) => code?.getViolations('unknown-rest-name') ?? [],
};
