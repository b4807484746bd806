import { openConfig } from './config/index.js';
import { openConsole } from './console/index.js';
import type { Language } from './language.js';
import type { Mention } from './mention.js';
import { openPhp } from './php/index.js';
import { openRest } from './rest/index.js';
import { readSourceTree, type SourceTree } from './source-tree.js';
import { openTypeScript } from './typescript/index.js';
import { openUnsupportedLanguages } from './unsupported-languages.js';

const LANGUAGES: ((tree: SourceTree) => Language)[] = [
  openPhp,
  openTypeScript,
  openConsole,
  openConfig,
  openRest,
  openUnsupportedLanguages,
];

/**
 * Returns one `Language` that combines all languages for the library in `codePaths` (`--code`), with mentions sorted by
 * offset. If `codePaths` is empty, it checks only the REST names, which ship with bxshef.
 */
export function openLibrary(codePaths: readonly string[]): Language {
  const tree = readSourceTree(codePaths);
  const languages = codePaths.length > 0 ? LANGUAGES.map((openLanguage) => openLanguage(tree)) : [openRest()];
  async function collectMentions<Text>(
    findMentions: (language: Language) => Promise<Map<Text, Mention[]>>,
  ): Promise<Map<Text, Mention[]>> {
    const mentionsByText = new Map<Text, Mention[]>();
    for (const language of languages) {
      for (const [text, mentions] of await findMentions(language))
        mentionsByText.set(text, [...(mentionsByText.get(text) ?? []), ...mentions]);
    }
    for (const mentions of mentionsByText.values()) mentions.sort((a, b) => a.offset - b.offset);
    return mentionsByText;
  }
  return {
    declares: (pattern) => languages.some((language) => language.declares(pattern)),
    findMentionsInSkills: (skills) => collectMentions((language) => language.findMentionsInSkills(skills)),
    findMentionsInFiles: (files) => collectMentions((language) => language.findMentionsInFiles(files)),
  };
}
