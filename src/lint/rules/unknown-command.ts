import { t } from '../../core/messages.js';
import type { Rule } from '../rule.js';

export const unknownCommand: Rule = {
  id: 'unknown-command',
  severity: 'error',
  summary: () => t('Every console command of the library that a skill runs exists, and takes the options given.'),
  standard: [4],
  spec: true,
  needsCode: true,
  check: ({ code }) => code?.getViolations('unknown-command') ?? [],
};
