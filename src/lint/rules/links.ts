import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { isPathInside } from '../../core/paths.js';
import { getSkillDocuments } from '../../skills/documents.js';
import { isInProse } from '../prose.js';
import type { Rule } from '../rule.js';

/** Matches `](target)` or `]: target`, where the target is bare or in angle brackets. */
const LINK = /(\]\([ \t]*|\]:[ \t]+)(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]{0,200}\)){1,2000}))/g;
const DEFINITION_START = /(?:^|[\r\n]) {0,3}\[[^\]^][^\]]*$/;
/** A URL, an absolute path, an anchor, or a placeholder for the agent to fill. */
const NOT_A_RELATIVE_PATH = /^(?:[a-z][\w+.-]*:|[/#~@]|www\.)|[{}$<>*…]|\.{3}|^[^./]*$/i;

export const links: Rule = {
  id: 'links',
  severity: 'warning',
  summary: () => t("A relative link leads to a file in the skill's own directory."),
  standard: [7],
  spec: true,
  *check({ skills, preset }) {
    for (const skill of skills) {
      for (const document of getSkillDocuments(skill)) {
        const { file } = document;
        for (const { 1: opening = '', 2: bracketed, 3: bare, index } of file.text.matchAll(LINK)) {
          const target = (bracketed ?? bare)!;
          if (NOT_A_RELATIVE_PATH.test(target) || !isInProse(document, index)) continue;
          if (opening.includes(':') && !DEFINITION_START.test(file.text.slice(Math.max(0, index - 200), index)))
            continue;
          const resolvedPath = path.resolve(path.dirname(file.path), decodeLinkPath(target));
          const location = { skill: skill.directoryName, file, offset: index + opening.length };
          if (preset === 'standard' && !isPathInside(skill.dir, resolvedPath)) {
            const message = t(
              '"{target}" is outside the skill\'s directory, and is missing once the skill is installed. Use a full URL.',
              { target },
            );
            yield { ...location, message };
          } else if (!existsSync(resolvedPath)) {
            yield {
              ...location,
              message: t('"{target}" does not exist. Correct the link or add the file.', { target }),
            };
          }
        }
      }
    }
  },
};

function decodeLinkPath(target: string): string {
  const encodedPath = target.replace(/[#?].*/, '').replace(/\\(?=\W|_)/g, '');
  try {
    return decodeURIComponent(encodedPath);
  } catch {
    return encodedPath;
  }
}
