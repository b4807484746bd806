import type { Document } from '../../../skills/types.js';
import { isMarkedAsWrong } from '../../disclaimers.js';
import type { PhpLibrary } from '../declarations/library.js';
import { normalizePhpName, getShortName } from '../syntax/names.js';
import { getImportKey } from '../syntax/imports.js';
import type { ParsedPhpDocument } from './read-document.js';

export interface NameBinding {
  name: string;
  offset: number;
  /** The alias of a function ends in `()`. */
  alias?: string;
}

/** Maps each short name or alias to the qualified names that a text imports or writes out for it. */
export class NameBindings {
  private readonly names = new Map<string, Set<string>>();

  constructor(bindings: readonly NameBinding[]) {
    for (const { name, alias = getShortName(name) } of bindings)
      this.names.getOrInsertComputed(alias, () => new Set()).add(name);
  }

  getFullNames(alias: string): string[] {
    return [...(this.names.get(alias) ?? [])];
  }
}

/** Returns every qualified name in a document's code and text, without resolving it against the library. */
export function collectNameBindings({ snippets, mentions }: ParsedPhpDocument): NameBinding[] {
  const codeBindings = snippets.flatMap(({ imports, names = [], start }) => [
    ...imports.all.map((binding) => ({
      name: binding.name,
      alias: getImportKey(binding),
      offset: start + binding.offset,
    })),
    ...names
      .filter(({ written }) => written.includes('\\'))
      .map(({ written, offset }) => ({
        name: imports.getContext(offset).resolveExplicit(written) ?? normalizePhpName(written),
        offset: start + offset,
      })),
  ]);
  const textBindings = mentions
    .filter(({ vague, declared }) => !vague && !declared)
    .map(({ written, alias, offset }) => ({ name: normalizePhpName(written), alias, offset }));
  return [...codeBindings, ...textBindings].filter(({ name }) => name.includes('\\'));
}

/**
 * Drops conflicting names that `document` shows as wrong, and expands a partial name that matches exactly one library
 * class.
 */
export function selectTrustedBindings(
  names: readonly NameBinding[],
  document: Document,
  library: PhpLibrary,
): NameBinding[] {
  return names
    .filter(({ name, offset }) => {
      // A deliberately wrong name must not shadow the library class with the same short name.
      const isConflicting = library.findByShortName(name).length > 0 && library.findDeclarations(name).length === 0;
      return !isConflicting || !isMarkedAsWrong(document, offset);
    })
    .map((binding) => {
      const [fullName, ...otherMatches] =
        library.findDeclarations(binding.name).length > 0 ? [] : library.findClassesEndingIn(binding.name);
      return fullName && otherMatches.length === 0 ? { ...binding, name: fullName } : binding;
    });
}
