import { t } from '../../core/messages.js';
import { getMainDocument } from '../../skills/documents.js';
import { hasSiblingSkill } from '../../skills/skill.js';
import { getNamePrefix } from '../prefix.js';
import { getSkillLocation, type ReadableSkill, type Rule } from '../rule.js';

export const feedbackStep: Rule = {
  id: 'feedback-step',
  severity: 'warning',
  summary: () => t('An operational skill ends by sending the agent to the feedback skill, which the set has.'),
  standard: [9],
  spec: false,
  *check({ set, skills, prefix }) {
    const names = new Set(set.skills.map(({ name }) => name));
    const reportedMissingNames = new Set<string>();
    for (const skill of skills) {
      if (skill.kind !== 'operational' || skill.name.endsWith('-feedback')) continue;
      const feedback = `${prefix ?? getNamePrefix(skill.name) ?? skill.name}-feedback`;
      const { text } = skill.file;
      const mentionOffset = text.lastIndexOf(feedback);
      if (mentionOffset < findEndingOffset(skill)) {
        const message = t('The skill has no feedback step. End it with a step that sends the agent to "{feedback}".', {
          feedback,
        });
        yield { ...getSkillLocation(skill, text.lastIndexOf('\n', text.trimEnd().length - 1) + 1), message };
      } else if (!names.has(feedback) && !reportedMissingNames.has(feedback) && !hasSiblingSkill(skill, feedback)) {
        reportedMissingNames.add(feedback);
        yield {
          ...getSkillLocation(skill, mentionOffset),
          message: t('The set has no skill "{feedback}". Add it.', { feedback }),
        };
      }
    }
  },
};

/** Returns the offset at which the body's ending starts: its last section or its last third, whichever is longer. */
function findEndingOffset(skill: ReadableSkill): number {
  const { bodyOffset } = skill.frontmatter;
  const lastSection = getMainDocument(skill)!.blocks.findLast((block) => block.kind === 'heading' && block.level <= 2);
  return Math.min(lastSection?.start ?? bodyOffset, (bodyOffset + skill.file.text.length * 2) / 3);
}
