import { t } from '../../core/messages.js';
import { getSkillLocation, type Rule } from '../rule.js';

const RUN_ON_LOAD = /!`[^`\n]+`|```!/g;

export const inlineShell: Rule = {
  id: 'inline-shell',
  severity: 'warning',
  summary: () => t('The body has nothing that Claude Code runs when the skill loads.'),
  standard: [],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const { text } = skill.file;
      for (const { 0: matchText, index } of text.matchAll(RUN_ON_LOAD)) {
        if (index < skill.frontmatter.bodyOffset) continue;
        if (matchText.startsWith('!') && /\S/.test(text.charAt(index - 1))) continue;
        const message = t(
          'Claude Code runs this as a shell command when the skill loads. Reword it, or silence this if you mean it.',
        );
        yield { ...getSkillLocation(skill, index), message };
      }
    }
  },
};
