import { t } from '../../core/messages.js';
import { isUndecodable } from '../../skills/invalid-bytes.js';
import type { Skill } from '../../skills/types.js';
import { createQuotingFix } from '../quoting-fix.js';
import { getSkillLocation, type RuleViolation, type Rule } from '../rule.js';

export const frontmatterYaml: Rule = {
  id: 'frontmatter-yaml',
  severity: 'error',
  summary: () => t('The frontmatter is valid YAML for a strict parser.'),
  standard: [12],
  spec: true,
  *check({ set }) {
    for (const skill of set.skills) {
      if (isUndecodable(skill.file)) continue;
      for (const { message, offset, field } of skill.frontmatter.problems) {
        yield { ...getSkillLocation(skill, offset), message, fix: field ? createQuotingFix(skill, field) : undefined };
      }
      yield* findSpacesAfterDelimiters(skill);
    }
  },
};

function* findSpacesAfterDelimiters(skill: Skill): Generator<RuleViolation> {
  const frontmatter = skill.file?.text.slice(0, skill.frontmatter.bodyOffset) ?? '';
  for (const { 0: delimiterLine, index } of frontmatter.matchAll(/^---[ \t]+$/gm)) {
    const span = { start: index + '---'.length, end: index + delimiterLine.length };
    const message = t('A space follows "---", and some loaders then find no frontmatter. Remove it.');
    yield { ...getSkillLocation(skill, span.start), message, mild: true, fix: { kind: 'replace', span, text: '' } };
  }
}
