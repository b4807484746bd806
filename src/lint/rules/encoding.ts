import { t } from '../../core/messages.js';
import { getEncodingAdvice, type TextFile } from '../../core/text-file.js';
import { listMarkdownFiles } from '../../skills/documents.js';
import { findInvalidByte, isDamagedUtf8, isUndecodable } from '../../skills/invalid-bytes.js';
import type { RuleViolation, Rule } from '../rule.js';

export const encoding: Rule = {
  id: 'encoding',
  severity: 'error',
  summary: () => t('Files are UTF-8, with no byte order mark.'),
  standard: [12],
  spec: true,
  *check({ set, preset }) {
    for (const skill of set.skills) {
      const phraseFiles = preset === 'spec' ? [] : skill.phraseFiles.flatMap(({ file }) => file ?? []);
      for (const file of [...listMarkdownFiles(skill), ...phraseFiles]) {
        const problem = findEncodingProblem(file);
        // An invalid SKILL.md prevents the skill from loading, and no other rule can check an undecodable file.
        const isError = file === skill.file || isUndecodable(file);
        if (problem) yield { skill: skill.directoryName, file, ...problem, mild: problem.mild ?? !isError };
      }
    }
  },
};

function findEncodingProblem(file: TextFile): Omit<RuleViolation, 'skill' | 'file'> | undefined {
  const { encoding, bom, text } = file;
  const fix = { kind: 'save-as-utf-8' } as const;
  if (encoding === 'unknown') {
    const message = isDamagedUtf8(file)
      ? t('The file is UTF-8 with invalid bytes, the first of them here. Retype those characters.')
      : `${t('The file is not UTF-8, which clients expect, and was not checked.')} ${getEncodingAdvice()}`;
    return { offset: findInvalidByte(file), message };
  }
  if (encoding !== 'utf-8') {
    const offset = encoding.startsWith('utf-16') ? 0 : Math.max(0, text.search(/\P{ASCII}/u));
    return {
      offset,
      message: t('The file is in {encoding}, and clients read it as UTF-8. Save it as UTF-8.', { encoding }),
      fix,
    };
  }
  if (!bom) return undefined;
  return {
    offset: 0,
    message: t('Some loaders fail on a byte order mark. Save the file without it.'),
    fix,
    mild: true,
  };
}
