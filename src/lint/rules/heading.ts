import { t } from '../../core/messages.js';
import { getMainDocument } from '../../skills/documents.js';
import { getSkillLocation, type Rule } from '../rule.js';

export const heading: Rule = {
  id: 'heading',
  severity: 'error',
  summary: () => t('The body has a "#" heading.'),
  standard: [3],
  spec: false,
  *check({ skills }) {
    for (const skill of skills) {
      const { text } = skill.file;
      const { bodyOffset } = skill.frontmatter;
      if (/^[\r\n]*# /.test(text.slice(bodyOffset, bodyOffset + 10))) continue;
      const { blocks } = getMainDocument(skill)!;
      if (blocks.some((block) => block.kind === 'heading' && block.level === 1)) continue;
      yield {
        ...getSkillLocation(skill, blocks[0]?.start ?? Math.max(0, text.trimEnd().length - 1)),
        message: t('The body has no title. Start it with a line "# …".'),
        // Only a warning if there is a heading of any level: line-based tools accept any line that starts with "#", and
        // no client fails.
        mild: /^#+[ \t]+\S/m.test(text.slice(bodyOffset)),
      };
    }
  },
};
