import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const deprecatedRestName: Rule = {
  id: 'deprecated-rest-name',
  severity: 'warning',
  summary: () =>
    t("A skill calls no REST method, and binds no event, that Bitrix24's documentation marks as deprecated."),
  standard: [4],
  spec: true,
  check: ({ code }) => code?.getViolations('deprecated-rest-name') ?? [],
};
