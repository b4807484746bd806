import { isBuiltin } from 'node:module';
import { t } from '../../core/messages.js';
import type { Document } from '../../skills/types.js';
import type { Language } from '../language.js';
import { createUnchecked, type Mention } from '../mention.js';
import type { SourceTree } from '../source-tree.js';
import { findPackages, splitSpecifier, type NpmPackages } from './packages.js';
import { extractScripts, findImportSpecifiers, type Script } from './scripts.js';

const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;
const NAMED_IMPORTS = /\bimport\s+(?:type\s+)?(?:[\w$]+,\s*)?\{([^{}]*)\}\s*from\s*['"]((?:@\w|\w)[^'"\n]*)['"]/dg;
const IMPORTED_NAME = /(?<=(?:^|,)\s*(?:type\s+)?)(?!type\s)[\w$]+/g;

/** Returns the `Language` that checks TypeScript and JavaScript against the npm packages in `tree`. */
export function openTypeScript(tree: SourceTree): Language {
  /** Returns the mentions of each origin. The scripts of one group share imports and declarations. */
  async function findMentions<Origin>(groups: Script<Origin>[][]): Promise<Map<Origin, Mention[]>> {
    const importingGroups = groups.filter((scripts) =>
      scripts.some(({ code }) => findImportSpecifiers(code).length > 0),
    );
    if (importingGroups.length === 0) return new Map();
    const packages = findPackages(tree);
    const usesLibrary = ({ code }: Script<Origin>): boolean =>
      findImportSpecifiers(code).some((specifier) => packages.has(splitSpecifier(specifier).name));
    const libraryGroups = importingGroups.filter((scripts) => scripts.some(usesLibrary));
    // This loads ts-morph, which takes longer than all the rest of lint.
    const mentionsByScript =
      libraryGroups.length > 0 ? (await import('./check-scripts.js')).checkScripts(libraryGroups, packages) : undefined;

    const mentions = new Map<Origin, Mention[]>();
    for (const script of importingGroups.flat()) {
      const scriptMentions = [...(mentionsByScript?.get(script) ?? []), ...findForeignImports(script.code, packages)];
      const shiftedMentions = scriptMentions.map((mention) => ({ ...mention, offset: script.start + mention.offset }));
      mentions.set(script.origin, [...(mentions.get(script.origin) ?? []), ...shiftedMentions]);
    }
    return mentions;
  }

  return {
    // An export's name has no namespace for a mask to match.
    declares: () => false,
    findMentionsInSkills: (skills) =>
      findMentions(skills.filter(mayImport).map((documents) => documents.flatMap(extractScripts))),
    findMentionsInFiles: (files) =>
      findMentions([
        files
          .filter(({ path }) => SCRIPT_FILE.test(path))
          .map((file) => ({ origin: file, code: file.text, start: 0, path: file.path })),
      ]),
  };
}

function mayImport(documents: readonly Document[]): boolean {
  return documents.some(({ file }) => findImportSpecifiers(file.text).length > 0);
}

/**
 * Returns the names imported from other packages as unchecked mentions. They are only counted, so a regular expression
 * suffices.
 */
function findForeignImports(code: string, packages: NpmPackages): Mention[] {
  return [...code.matchAll(NAMED_IMPORTS)].flatMap(({ 1: names = '', 2: specifier = '', indices }) => {
    const { name } = splitSpecifier(specifier);
    if (packages.has(name) || isBuiltin(specifier)) return [];
    return [...names.matchAll(IMPORTED_NAME)].map(({ 0: symbol, index }) => ({
      offset: indices![1]![0] + index,
      symbol,
      ...createUnchecked('outside-code', t('the package {name} is not under --code', { name })),
    }));
  });
}
