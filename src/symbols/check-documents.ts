import { t } from '../core/messages.js';
import type { Document } from '../skills/types.js';
import { isDescribedAsDeprecated, isMarkedAsWrong } from './disclaimers.js';
import { openLibrary } from './languages.js';
import { Masks } from './masks.js';
import { FOUND, createUnchecked, type Mention } from './mention.js';

export interface SymbolCheckOptions {
  codeDirs: readonly string[];
  /** Masks of the names to skip. If undefined, the default masks apply. */
  ignore?: readonly string[];
}

/** Returns the mentions in each document, in text order. `skills` holds the documents of each skill. */
export async function checkDocuments(
  skills: readonly (readonly Document[])[],
  { codeDirs: codePaths, ignore }: SymbolCheckOptions,
): Promise<Map<Document, Mention[]>> {
  const library = openLibrary(codePaths);
  const masks = new Masks(ignore, (pattern) => library.declares(pattern));
  const mentions = await library.findMentionsInSkills(skills);
  return new Map(
    skills
      .flat()
      .map((document) => [
        document,
        (mentions.get(document) ?? []).map((mention) => applyExemptions(mention, document, masks)),
      ]),
  );
}

/**
 * Marks `mention` unchecked if a mask matches it or `document` shows it as wrong on purpose, and found if `document`
 * already says that it is deprecated.
 */
function applyExemptions(mention: Mention, document: Document, masks: Masks): Mention {
  const { symbol, offset, status } = mention;
  const mask = masks.findMatch(symbol);
  if (mask) return { offset, symbol, ...createUnchecked('ignored', t('it matches the mask {mask}', { mask })) };
  if (status === 'drift' && mention.kind.startsWith('deprecated') && isDescribedAsDeprecated(document, offset)) {
    return { offset, symbol, ...FOUND };
  }
  if (status !== 'drift' || !isMarkedAsWrong(document, offset)) return mention;
  return { offset, symbol, ...createUnchecked('shown-as-wrong', t('it is shown as wrong on purpose')) };
}
