import { t } from '../../core/messages.js';
import { getLineIndex } from '../locate.js';
import { getSkillLocation, type Rule } from '../rule.js';

const MAX_BODY_LINES = 500;

export const bodyLength: Rule = {
  id: 'body-length',
  severity: 'warning',
  summary: () => t('The body of SKILL.md has at most 500 lines, as the specification advises.'),
  standard: [],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const { file, frontmatter } = skill;
      const lines = getLineIndex(file);
      const firstLine = lines.getPosition(frontmatter.bodyOffset).line;
      const lineCount = lines.getPosition(file.text.trimEnd().length).line - firstLine + 1;
      if (lineCount <= MAX_BODY_LINES) continue;
      const message = t(
        'The body has {lineCount, plural, one {# line} other {# lines}}, and the specification advises at most {limit}. Move details to files in references/.',
        { lineCount, limit: MAX_BODY_LINES },
      );
      yield { ...getSkillLocation(skill), message };
    }
  },
};
