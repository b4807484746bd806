import type { Language } from './language.js';
import type { Mention } from './mention.js';

/**
 * Creates a `Language` for names that look the same in Markdown and in source files. `findMentions` receives the texts
 * of one skill or one solution, and returns the mentions of each text, or an empty array.
 */
export function createPlainTextLanguage(findMentions: (texts: string[]) => Mention[][]): Language {
  const pairWithMentions = <Origin>(
    origins: readonly Origin[],
    getText: (origin: Origin) => string,
  ): [Origin, Mention[]][] => findMentions(origins.map(getText)).map((mentions, index) => [origins[index]!, mentions]);
  return {
    declares: () => false,
    findMentionsInSkills: (skills) =>
      Promise.resolve(new Map(skills.flatMap((documents) => pairWithMentions(documents, ({ file }) => file.text)))),
    findMentionsInFiles: (files) => Promise.resolve(new Map(pairWithMentions(files, ({ text }) => text))),
  };
}
