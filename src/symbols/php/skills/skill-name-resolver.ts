import { isBuiltinClass } from '../syntax/builtins.js';
import type { PhpLibrary } from '../declarations/library.js';
import {
  mayBeRelativeBitrixName,
  getNamespace,
  normalizePhpName,
  qualifyName,
  getRootSegment,
  getShortName,
} from '../syntax/names.js';
import { isClass } from '../syntax/ast.js';
import type { NameContext } from '../syntax/imports.js';
import type { NameResolver } from '../types/scope.js';
import type { NameBindings } from './name-bindings.js';
import type { PhpSnippet } from './read-document.js';

/**
 * Resolves names as a skill's reader would: a snippet may rely on an import in another snippet, or on the prose. An
 * unresolved short name is returned with a `?` prefix, which matches no class.
 */
export class SkillNameResolver implements NameResolver {
  constructor(
    private readonly library: PhpLibrary,
    /** The full names of the examples' classes by short name, shared by all documents of a skill. */
    private readonly examples: Map<string, Set<string>>,
    private readonly bindings: { document: NameBindings; skill: NameBindings; set: NameBindings },
  ) {}

  resolve(written: string, context?: NameContext): string {
    const explicit = written.startsWith('\\') ? normalizePhpName(written) : context?.resolveExplicit(written);
    const name = normalizePhpName(written);
    if (!name.includes('\\')) return explicit ?? this.resolveShortName(name, context);
    // After `use Carbon\Carbon`, `Carbon\Period` is strictly wrong, but the example means the existing class.
    if (explicit !== undefined && (this.exists(explicit) || !this.exists(name))) return explicit;
    if (context && this.exists(qualifyName(context.namespace, name))) return qualifyName(context.namespace, name);
    if (this.library.ownNamespaces.has(getRootSegment(name).toLowerCase()) && this.exists(name)) return name;

    const [base, ...otherBases] = this.getBoundNames(getRootSegment(name));
    const expanded = base && otherBases.length === 0 ? base + name.slice(getRootSegment(name).length) : undefined;
    if (expanded && this.exists(expanded)) return expanded;
    const [suffixMatch, ...otherSuffixMatches] = this.library.findClassesEndingIn(name);
    if (suffixMatch?.endsWith(name)) return otherSuffixMatches.length === 0 && !expanded ? suffixMatch : name;
    // A suffix of a name that the skill writes in full resolves to that name, even if the library no longer has it.
    const [boundName, ...otherBoundNames] = this.getBoundNames(getShortName(name)).filter((fullName) =>
      fullName.endsWith(`\\${name}`),
    );
    if (boundName && otherBoundNames.length === 0 && !written.startsWith('\\') && !this.exists(name)) return boundName;
    const isOwnRoot = this.library.ownNamespaces.has(getRootSegment(name).toLowerCase());
    const relative = qualifyName(context?.namespace ?? '', name);
    const isInOwnNamespace = this.library.ownNamespaces.has(getNamespace(relative).toLowerCase());
    if (
      isInOwnNamespace &&
      !isOwnRoot &&
      !base &&
      !suffixMatch &&
      !written.startsWith('\\') &&
      !mayBeRelativeBitrixName(name)
    ) {
      return relative;
    }
    const isNamespace = base && this.library.findDeclarations(base).length === 0 && this.exists(base);
    return expanded && isNamespace && !isOwnRoot && !this.library.hasNamespaceEndingIn(name) ? expanded : name;
  }

  /** A class that is declared without a namespace gets the full name that its document uses for it elsewhere. */
  qualifyDeclaredClass(shortName: string, context: NameContext): string {
    const [boundName, ...others] = context.namespace === '' ? this.bindings.document.getFullNames(shortName) : [];
    // `use Kit\Media as Base; class Media extends Base`
    const isAliasedImport = [...context.aliases].some(
      ([alias, name]) => name === boundName && alias !== shortName.toLowerCase(),
    );
    const isBoundToDeclaration = boundName?.endsWith(`\\${shortName}`) && others.length === 0 && !isAliasedImport;
    // A class that was removed from the library must not be taken for one that the example declares.
    return boundName && isBoundToDeclaration && !this.isMissingFromLibrary(boundName)
      ? boundName
      : qualifyName(context.namespace, shortName);
  }

  registerClasses({ syntax, imports }: PhpSnippet): void {
    for (const node of syntax.nodes) {
      if (!isClass(node) || !node.name) continue;
      this.examples
        .getOrInsertComputed(node.name.name, () => new Set())
        .add(this.qualifyDeclaredClass(node.name.name, imports.getContext(node.start)));
    }
  }

  guessClasses(shortName: string): string[] {
    if (this.getBoundNames(shortName).length > 0 || this.examples.has(shortName)) return [];
    const setNames = this.bindings.set.getFullNames(shortName).filter((name) => !this.isMissingFromLibrary(name));
    return setNames.length > 0 ? setNames : this.library.findClassesNamed(shortName);
  }

  findImportedFunction(shortName: string): string | undefined {
    const [firstName, ...others] = this.getBoundNames(`${shortName}()`);
    return others.length === 0 ? firstName : undefined;
  }

  private isMissingFromLibrary(name: string): boolean {
    return this.library.getOwnedDepth(name) > 0 && this.library.findDeclarations(name).length === 0;
  }

  private resolveShortName(name: string, context?: NameContext): string {
    const inNamespace = qualifyName(context?.namespace ?? '', name);
    if (context?.namespace && this.isClass(inNamespace)) return inNamespace;
    if (isBuiltinClass(name)) return name;
    const candidates = new Set([...this.getBoundNames(name), ...(this.examples.get(name) ?? [])]);
    if (
      candidates.size === 0 &&
      this.library
        .findDeclarations(name)
        .some((declaration) => declaration.role === 'library' && declaration.name === name)
    )
      return name;
    const [firstName] = candidates;
    return firstName !== undefined && candidates.size === 1 ? firstName : `?${name}`;
  }

  /** Returns the full names that the document, or else its skill, binds to `alias`. */
  getBoundNames(alias: string): string[] {
    const documentNames = this.bindings.document.getFullNames(alias);
    return documentNames.length > 0 ? documentNames : this.bindings.skill.getFullNames(alias);
  }

  private isClass(name: string): boolean {
    return this.library.findDeclarations(name).length > 0 || !!this.examples.get(getShortName(name))?.has(name);
  }

  private exists(name: string): boolean {
    return this.isClass(name) || this.library.getNamespaceSpellings(name).length > 0;
  }
}
