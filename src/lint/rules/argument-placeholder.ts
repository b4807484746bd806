import { t } from '../../core/messages.js';
import { isInProse } from '../prose.js';
import { getMainDocument } from '../../skills/documents.js';
import { getSkillLocation, type Rule } from '../rule.js';

const PLACEHOLDER = /\$\d(?<!\\..)(?!\w)/g;

export const argumentPlaceholder: Rule = {
  id: 'argument-placeholder',
  severity: 'warning',
  summary: () => t('The body has no $1 that Claude Code would take for an argument.'),
  standard: [],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const { fields, bodyOffset } = skill.frontmatter;
      // A skill that declares arguments uses placeholders intentionally.
      if (fields.has('arguments') || fields.has('argument-hint')) continue;
      const { text } = skill.file;
      let reportedLineEnd = bodyOffset;
      for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER)) {
        if (index < reportedLineEnd) continue;
        // A substituted price misleads less than substituted code, and tables of prices would flood the report.
        if (/^[.,]\d/.test(text.slice(index + 2, index + 4)) && isInProse(getMainDocument(skill)!, index)) continue;
        reportedLineEnd = text.indexOf('\n', index) + 1 || text.length;
        const message = t(
          'Claude Code replaces "{placeholder}" with an argument of the call, in code too. Write it another way, or move the sample to a file beside SKILL.md.',
          { placeholder },
        );
        yield { ...getSkillLocation(skill, index), message };
      }
    }
  },
};
