import { t } from '../../core/messages.js';
import { findNearSpellings } from '../../core/spelling.js';
import type { Document } from '../../skills/types.js';
import type { Language } from '../language.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution, type Mention } from '../mention.js';
import { getBlockCode } from '../snippets.js';
import { SourceSearch } from '../php/source-search.js';
import type { SourceTree } from '../source-tree.js';
import { createBitrixOptionsStyle, createBitrixSettingsStyle } from './bitrix.js';
import { createLaravelConfigStyle } from './laravel.js';
import type { ConfigStyle, ConfigUse, ConfigSection, ConfigSnippet, KeyUse } from './section.js';
import { createSymfonyConfigStyle } from './symfony.js';

/** Returns the `Language` that checks the configuration keys of a PHP library. */
export function openConfig(tree: SourceTree): Language {
  const search = new SourceSearch(tree);
  const styles = [
    createLaravelConfigStyle(tree, search),
    createSymfonyConfigStyle(search),
    createBitrixOptionsStyle(tree, search),
    createBitrixSettingsStyle(tree, search),
  ].map((style) => ({ style, sections: new Map<string, Promise<ConfigSection | undefined>>() }));

  async function findMentions(text: string, getSnippets: () => ConfigSnippet[]): Promise<Mention[]> {
    const mentions: Mention[] = [];
    for (const { style, sections } of styles) {
      const declaredSections = new Map<string, ConfigSection>();
      for (const root of new Set(style.findRoots(text))) {
        const section = await sections.getOrInsertComputed(root, async () => style.loadSection(root));
        if (section) declaredSections.set(root, section);
      }
      if (declaredSections.size === 0) continue;
      for (const use of await style.findUses(text, getSnippets())) {
        const section = declaredSections.get(use.root);
        if (section) mentions.push(...checkConfigUse(use, section, style));
      }
    }
    return mentions;
  }

  return {
    declares: () => false,
    async findMentionsInSkills(skills) {
      const mentions = new Map<Document, Mention[]>();
      for (const document of skills.flat())
        mentions.set(document, await findMentions(document.file.text, () => extractSnippets(document)));
      return mentions;
    },
    async findMentionsInFiles(files) {
      return new Map(
        await Promise.all(files.map(async (file) => [file, await findMentions(file.text, () => [])] as const)),
      );
    },
  };
}

/** Returns the code blocks of `document`, each with the text of the preceding paragraph or heading as its `label`. */
function extractSnippets(document: Document): ConfigSnippet[] {
  return document.blocks.flatMap((block, index) => {
    if (block.kind !== 'code') return [];
    const previousBlock = document.blocks[index - 1];
    const label =
      previousBlock && previousBlock.kind !== 'code'
        ? document.file.text.slice(previousBlock.start, previousBlock.end)
        : '';
    return { language: block.language, code: getBlockCode(document, block), start: block.content.start, label };
  });
}

/**
 * Returns a mention for each used key that `rootSection` declares or lacks. The keys of an excerpt may start at any
 * depth.
 */
function checkConfigUse(
  { root, keys, isExcerpt }: ConfigUse,
  rootSection: ConfigSection,
  style: ConfigStyle,
): Mention[] {
  function checkKey({ name, offset, children }: KeyUse, section: ConfigSection, parentPath: string[]): Mention[] {
    const path = [...parentPath, name];
    const mention = { offset, symbol: [root, ...path].join('.') };
    const declaredSection = section.keys.get(name);
    const childSection = declaredSection ?? section.wildcard;
    if (!childSection) return [{ ...mention, ...diagnoseMissingKey(path, section) }];
    return [
      ...(declaredSection ? [{ ...mention, ...FOUND }] : []),
      ...children.flatMap((child) => checkKey(child, childSection, path)),
    ];
  }

  function diagnoseMissingKey(path: string[], section: ConfigSection): Resolution {
    if (style.isReadByLibrary(root, path))
      return createUnchecked('dynamic', t('the library reads it without listing it'));
    const similarKeys = findNearSpellings(path.at(-1)!, section.keys.keys()).slice(0, 5);
    const message = t('The configuration of {root} has no key {key}. {nextStep}', {
      root,
      key: path.join('.'),
      nextStep: formatAdvice(similarKeys, t('Correct or remove it.')),
    });
    const suggestions = similarKeys.map((key) => [root, ...path.slice(0, -1), key].join('.'));
    // Not proven: an array accepts any key, and the library may pass the whole array on.
    return { status: 'drift', kind: 'unknown-config-key', proven: false, message, suggestions };
  }

  const locations = isExcerpt ? [...iterateSections(rootSection, [])] : [];
  const findDeclaringSection = (key: KeyUse | undefined): SectionLocation | undefined =>
    locations.find(({ section }) => key && section.keys.has(key.name));
  const fallback = keys.map(findDeclaringSection).find(Boolean) ?? { section: rootSection, path: [] };
  return keys.flatMap((key) => {
    const { section, path } = findDeclaringSection(key) ?? fallback;
    // An undeclared key with children in an excerpt is taken for an entry of a user-extensible list.
    const isListEntry =
      !findDeclaringSection(key) &&
      key.children.length > 0 &&
      locations.some((location) => location.section.wildcard && location.section.keys.size > 0);
    return isListEntry ? [] : checkKey(key, section, path);
  });
}

interface SectionLocation {
  section: ConfigSection;
  path: string[];
}

/** Yields `section` and all its descendants in pre-order, each with its key path. */
function* iterateSections(section: ConfigSection, path: string[]): Generator<SectionLocation> {
  yield { section, path };
  for (const [key, childSection] of section.keys) yield* iterateSections(childSection, [...path, key]);
}
