import type { FileRole, SourceFile, SourceTree } from '../../source-tree.js';
import { ComposerMetadata } from './composer.js';
import { readLibraryFile } from './declarations.js';
import type { ClassShape, Member } from './shapes.js';
import { readNameIndex, toClassShape, type IndexedClass, type NameIndex } from './name-index.js';
import { getBitrixModuleId, getNamespace, listNamePrefixes, getRootSegment, getShortName } from '../syntax/names.js';
import { readTransientBytes, readPhpText } from './read-source.js';
import { classifyDeclaration, type DeclarationRole } from './role.js';
import { mayDeclareGlobalFunction, scanDeclarations, type ScannedClass } from './scan.js';
import { ShortNameIndex } from './short-name-index.js';

export interface ClassDeclaration extends ScannedClass {
  file: string;
  role: DeclarationRole;
  /** Set if the class comes from a portal's name index. */
  indexed?: IndexedClass;
}

/** The PHP declarations of a library. The constructor scans class names; a file's members are parsed on first use. */
export class PhpLibrary {
  readonly composer: ComposerMetadata;
  readonly shortNames: ShortNameIndex;
  readonly indexes: NameIndex[] = [];
  /** Lower-case namespaces in which, or under which, the library itself declares something. */
  readonly ownNamespaces = new Set<string>();
  /** Keys are in lower case, as PHP compares names. */
  readonly byShortName = new Map<string, ClassDeclaration[]>();
  /** The library's own classes in the global namespace. */
  readonly globalClasses: string[] = [];
  private readonly declarations: ClassDeclaration[] = [];
  /**
   * Root namespaces under which each module is a separate package, so owning one module does not imply owning the
   * others.
   */
  private readonly sharedRoots = new Set(['bitrix']);
  private readonly namespaceSpellings = new Map<string, Set<string>>();
  /** The files that may declare functions or constants, by lower-case namespace. */
  private readonly filesByNamespace = new Map<string, string[]>();
  private readonly aliasFiles: string[] = [];
  private readonly contents = new Map<string, ReturnType<typeof readLibraryFile>>();
  private readonly shapes = new Map<string, ClassShape[]>();
  private readonly functions = new Map<string, Member[]>();
  private readonly deprecatingFiles = new Map<string, boolean>();
  private namespaceList: string | undefined;
  private aliases: Map<string, string | undefined> | undefined;
  private bySupertype: Map<string, ClassDeclaration[]> | undefined;

  constructor(tree: SourceTree) {
    this.composer = new ComposerMetadata(tree);
    this.shortNames = new ShortNameIndex(tree.phpFiles, this.indexes, (root) =>
      this.ownNamespaces.has(root.toLowerCase()),
    );
    this.addSources(tree.phpFiles);
    for (const file of tree.indexFiles) this.addIndex(file);
  }

  /**
   * Returns the number of leading segments of `name` that form a namespace of the library, or 0 if the library does not
   * own `name`.
   */
  getOwnedDepth(name: string): number {
    const depth = listNamePrefixes(name.toLowerCase()).filter((prefix) => this.ownNamespaces.has(prefix)).length;
    return depth < this.getRootDepth(name) ? 0 : depth;
  }

  /**
   * Returns the number of leading segments of `name` that identify a package: 2 under a shared root such as `Bitrix`,
   * else 1.
   */
  getRootDepth(name: string): number {
    return this.sharedRoots.has(getRootSegment(name).toLowerCase()) ? 2 : 1;
  }

  /** Returns all declarations with the same last segment as `name`, including stubs. */
  findByShortName(name: string): readonly ClassDeclaration[] {
    return this.byShortName.get(getShortName(name).toLowerCase()) ?? [];
  }

  /** Returns the fully qualified names of the library's own classes named exactly `shortName`. */
  findClassesNamed(shortName: string): string[] {
    const ownClasses = this.findByShortName(shortName).filter(
      ({ role, name }) => role === 'library' && name.endsWith(shortName),
    );
    return [...new Set(ownClasses.map(({ name }) => name))];
  }

  /**
   * Returns the declarations of the class `name`, ignoring case and stubs. A conditionally declared class may have
   * several.
   */
  findDeclarations(name: string): ClassDeclaration[] {
    const lowerCaseName = name.toLowerCase();
    return this.findByShortName(name).filter(
      (candidate) => candidate.role !== 'stand-in' && candidate.name.toLowerCase() === lowerCaseName,
    );
  }

  listOwnDeclarations(): ClassDeclaration[] {
    return this.declarations.filter(({ role }) => role === 'library');
  }

  /** Returns the library's classes whose last segments are `partialName`. */
  findClassesEndingIn(partialName: string): string[] {
    const suffix = `\\${partialName.toLowerCase()}`;
    return this.findByShortName(partialName)
      .filter(({ name, role }) => role === 'library' && name.toLowerCase().endsWith(suffix))
      .map(({ name }) => name);
  }

  /** Returns each letter case in which the code writes the namespace `name`; empty if there is no such namespace. */
  getNamespaceSpellings(name: string): string[] {
    return [...(this.namespaceSpellings.get(name.toLowerCase()) ?? [])];
  }

  hasNamespaceEndingIn(partialName: string): boolean {
    this.namespaceList ??= `${[...this.ownNamespaces].join('\n')}\n`;
    return this.namespaceList.includes(`\\${partialName.toLowerCase()}\n`);
  }

  listFunctions(namespace: string): Member[] {
    const lowerCaseName = namespace.toLowerCase();
    return this.functions.getOrInsertComputed(lowerCaseName, () =>
      [...this.readNamespaceFiles(namespace), ...this.indexes]
        .flatMap(({ functions }) => functions)
        .filter(({ name }) => getNamespace(name).toLowerCase() === lowerCaseName),
    );
  }

  listConstants(namespace: string): string[] {
    return [...this.readNamespaceFiles(namespace), ...this.indexes].flatMap(({ constants }) => constants);
  }

  isAlias(name: string): boolean {
    return this.getAliasTargets().has(name.toLowerCase());
  }

  /** Whether the class is indexed or its file mentions deprecation. This byte search avoids parsing most files. */
  mayBeDeprecated(name: string): boolean {
    const mentionsDeprecation = (file: string): boolean =>
      this.deprecatingFiles.getOrInsertComputed(file, () => readTransientBytes(file).includes('eprecated'));
    return this.findDeclarations(name).some(({ file, indexed }) => indexed ?? mentionsDeprecation(file));
  }

  /**
   * Returns the shapes of the class `name`, following an alias. Empty if the class is not in the code or its file did
   * not parse.
   */
  getShapes(name: string): ClassShape[] {
    const lowerCaseName = name.toLowerCase();
    return this.shapes.getOrInsertComputed(lowerCaseName, () => {
      const declarations = this.findDeclarations(name);
      const target =
        declarations.length === 0 && this.getOwnedDepth(name) > 0 && this.getAliasTargets().get(lowerCaseName);
      if (target && this.findDeclarations(target).length > 0) return this.getShapes(target);
      const shapes = declarations.flatMap(({ file, indexed }) =>
        indexed ? toClassShape(indexed) : this.readFileDeclarations(file).classes,
      );
      return [...new Set(shapes)].filter((shape) => shape.name.toLowerCase() === lowerCaseName);
    });
  }

  /** Returns the library's classes that directly extend or implement `name`. */
  findSubtypes(name: string): ClassShape[] {
    if (!this.bySupertype) {
      this.bySupertype = new Map();
      for (const declaration of this.listOwnDeclarations()) {
        for (const hint of declaration.supertypeHints)
          this.bySupertype.getOrInsertComputed(hint, () => []).push(declaration);
      }
    }
    const lowerCaseName = name.toLowerCase();
    return (this.bySupertype.get(getShortName(lowerCaseName)) ?? [])
      .flatMap((candidate) => this.getShapes(candidate.name))
      .filter(({ parent, interfaces }) =>
        [parent, ...interfaces].some((other) => other?.toLowerCase() === lowerCaseName),
      );
  }

  private addSources(files: readonly SourceFile[]): void {
    const namespaces = new Map<string, Set<FileRole>>();
    for (const source of files) {
      const file = source.path;
      const bytes = readTransientBytes(file);
      const scanned = scanDeclarations(bytes);
      const roles = new Map<string, DeclarationRole>();
      for (const { name, supertypeHints } of scanned.classes) {
        const role = roles.getOrInsertComputed(getNamespace(name), () =>
          classifyDeclaration(source, name, this.composer),
        );
        this.addClass({ name, supertypeHints, file, role });
      }
      if (scanned.callsClassAlias && source.role === 'library') this.aliasFiles.push(file);
      if (source.role === 'library' && mayDeclareGlobalFunction(bytes, scanned)) {
        this.filesByNamespace.getOrInsertComputed('', () => []).push(file);
      }
      for (const namespace of scanned.namespaces) {
        const role = roles.get(namespace) ?? classifyDeclaration(source, `${namespace}\\`, this.composer);
        if (role === 'stand-in' || namespace === '') continue;
        this.filesByNamespace.getOrInsertComputed(namespace.toLowerCase(), () => []).push(file);
        namespaces.getOrInsertComputed(namespace, () => new Set()).add(role);
      }
    }
    // If only samples declare namespaces, the samples are treated as the library.
    const owningRole = [...namespaces.values()].some((roles) => roles.has('library')) ? 'library' : 'sample';
    if (owningRole === 'sample' && namespaces.size > 0) {
      for (const declaration of this.declarations) {
        if (declaration.role === 'sample') declaration.role = 'library';
      }
    }
    for (const [namespace, roles] of namespaces) this.addNamespace(namespace, roles.has(owningRole));
  }

  /**
   * Adds the names in the index `file`. A module that is also present as source is skipped, since the portal's copy may
   * be older.
   */
  private addIndex(file: string): void {
    const index = readNameIndex(file);
    this.indexes.push(index);
    const namespaces = new Set<string>();
    for (const indexed of index.classes) {
      const { name, parent, interfaces } = indexed;
      const [, moduleRoot = ''] = listNamePrefixes(getNamespace(name).toLowerCase());
      if (this.ownNamespaces.has(moduleRoot) || this.findDeclarations(name).some((candidate) => !candidate.indexed))
        continue;
      const supertypeHints = [parent ?? [], interfaces].flat().map((other) => getShortName(other).toLowerCase());
      this.addClass({ name, supertypeHints, file, role: 'library', indexed });
      namespaces.add(getNamespace(name));
    }
    namespaces.delete('');
    for (const namespace of namespaces) {
      // Modules bundle parts of other packages, whose namespaces they do not own.
      const isOwn = Object.hasOwn(index.modules, getBitrixModuleId(`${namespace}\\Class`) ?? '');
      const root = getRootSegment(namespace).toLowerCase();
      if (isOwn && !this.ownNamespaces.has(root)) this.sharedRoots.add(root);
      this.addNamespace(namespace, isOwn);
    }
  }

  private addClass(declaration: ClassDeclaration): void {
    this.declarations.push(declaration);
    if (declaration.role === 'library' && !declaration.name.includes('\\')) this.globalClasses.push(declaration.name);
    this.byShortName.getOrInsertComputed(getShortName(declaration.name).toLowerCase(), () => []).push(declaration);
  }

  private addNamespace(namespace: string, isOwn: boolean): void {
    for (const prefix of listNamePrefixes(namespace)) {
      this.namespaceSpellings.getOrInsertComputed(prefix.toLowerCase(), () => new Set()).add(prefix);
      if (isOwn) this.ownNamespaces.add(prefix.toLowerCase());
    }
  }

  private getAliasTargets(): Map<string, string | undefined> {
    this.aliases ??= new Map(
      [
        ...this.indexes.flatMap(({ aliases }) => Object.entries(aliases)),
        ...this.aliasFiles.flatMap((file) => [...this.readFileDeclarations(file).aliases]),
      ].map(([alias, target]) => [alias.toLowerCase(), target]),
    );
    return this.aliases;
  }

  private readNamespaceFiles(namespace: string): ReturnType<typeof readLibraryFile>[] {
    return (this.filesByNamespace.get(namespace.toLowerCase()) ?? []).map((file) => this.readFileDeclarations(file));
  }

  private readFileDeclarations(file: string): ReturnType<typeof readLibraryFile> {
    return this.contents.getOrInsertComputed(file, () => readLibraryFile(readPhpText(file)));
  }
}
