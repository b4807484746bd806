import { t } from '../../core/messages.js';
import { findIgnoredPhraseFiles, isShortPhrase, SELECTION_FILE } from '../../skills/phrases.js';
import type { Rule } from '../rule.js';

export const evalsFormat: Rule = {
  id: 'evals-format',
  severity: 'error',
  summary: () => t('A phrase file is a JSON list of inputs with their expected answers.'),
  standard: [8],
  spec: false,
  *check({ set }) {
    for (const skill of set.skills) {
      for (const file of findIgnoredPhraseFiles(skill)) {
        const message = t('Eval does not read the phrases in this file. Move them to evals/selection.json.');
        yield { skill: skill.directoryName, file, offset: 0, message, mild: true };
      }
      for (const { path, file, format, phrases, problems } of skill.phraseFiles) {
        // The standard requires only selection.json.
        const mild = !path.endsWith(SELECTION_FILE);
        for (const problem of problems) yield { skill: skill.directoryName, file: file ?? path, ...problem, mild };
        if (format !== 'selection') continue;
        for (const { inputOffset: offset } of phrases.filter(({ input }) => isShortPhrase(input))) {
          const message = t('This phrase has under 10 characters. Check that it is a task as a user would give it.');
          yield { skill: skill.directoryName, file: file ?? path, offset, message, mild: true };
        }
      }
    }
  },
};
