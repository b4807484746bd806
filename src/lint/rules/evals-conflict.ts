import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { TextFile } from '../../core/text-file.js';
import { toPhraseKey } from '../../skills/phrases.js';
import { getLineIndex } from '../locate.js';
import type { Rule } from '../rule.js';

interface Occurrence {
  file: TextFile;
  offset: number;
  answers: string;
}

export const evalsConflict: Rule = {
  id: 'evals-conflict',
  severity: 'error',
  summary: () => t('One phrase expects the same answers wherever it stands.'),
  standard: [8],
  spec: false,
  *check({ set }) {
    const firstOccurrences = new Map<string, Occurrence>();
    for (const skill of set.skills) {
      for (const { file, format, phrases } of skill.phraseFiles) {
        if (!file || format !== 'selection') continue;
        for (const { input, expected, inputOffset: offset } of phrases) {
          const answers = [...new Set(expected)].sort().join(', ');
          const firstOccurrence = firstOccurrences.get(toPhraseKey(input));
          if (!firstOccurrence) firstOccurrences.set(toPhraseKey(input), { file, offset, answers });
          if (!firstOccurrence || firstOccurrence.answers === answers) continue;
          const firstLocation = `${formatRelativePath(set.dir, firstOccurrence.file.path)}:${getLineIndex(firstOccurrence.file).getPosition(firstOccurrence.offset).line}`;
          const message = t(
            'This phrase expects {answers} here, and {others} in {location}. Give both the same answers.',
            { answers, others: firstOccurrence.answers, location: firstLocation },
          );
          // The standard forbids a conflict between files. Within one file, it only means that one of the two phrases
          // must fail.
          yield { skill: skill.directoryName, file, offset, message, mild: firstOccurrence.file === file };
        }
      }
    }
  },
};
