import type { Declarations } from './declarations.js';
import type { ClassShape, Member } from './shapes.js';
import { listNamePrefixes, getShortName } from '../syntax/names.js';

/** The names that the examples of all skills in a set declare. */
export interface SharedNames {
  /** In lower case, including all parent namespaces. */
  namespaces: Set<string>;
  /** Short names. */
  classes: Set<string>;
  macros: Set<string>;
}

/** The declarations of the checked text itself: a skill's examples, or an agent's solution. */
export class LocalCode {
  readonly classes: ClassShape[] = [];
  readonly functions: Member[] = [];
  private readonly byShortName = new Map<string, ClassShape[]>();
  private readonly nonClassNames = new Set<string>();

  /** True for examples, whose classes may omit members. */
  readonly isAbridged: boolean;
  /** False if the text is about other code, so that a short name's similarity to a library class is a coincidence. */
  readonly isAboutLibrary: boolean;

  constructor(
    kind: 'solution' | 'examples' | 'examples-of-other-code',
    private readonly shared: SharedNames = { namespaces: new Set(), classes: new Set(), macros: new Set() },
  ) {
    this.isAbridged = kind !== 'solution';
    this.isAboutLibrary = kind !== 'examples-of-other-code';
  }

  add({ classes, functions, constants, macros, aliases }: Declarations, namespaces: readonly string[]): void {
    for (const shape of classes.values()) {
      this.classes.push(shape);
      const shortName = getShortName(shape.name);
      if (shortName !== '') this.byShortName.getOrInsertComputed(shortName.toLowerCase(), () => []).push(shape);
      this.shared.classes.add(shortName);
    }
    this.functions.push(...functions);
    for (const name of [
      ...functions.map((declaredFunction) => declaredFunction.name),
      ...constants,
      ...aliases.keys(),
    ]) {
      this.nonClassNames.add(name.toLowerCase());
    }
    for (const macro of macros) this.shared.macros.add(macro);
    for (const namespace of namespaces) this.addNamespace(namespace);
  }

  hasMacro(name: string): boolean {
    return this.shared.macros.has(name);
  }

  isDeclaredInAnyExample(shortName: string): boolean {
    return this.shared.classes.has(shortName);
  }

  addNamespace(namespace: string): void {
    for (const prefix of listNamePrefixes(namespace.toLowerCase())) this.shared.namespaces.add(prefix);
  }

  hasNamespace(name: string): boolean {
    return this.shared.namespaces.has(name.toLowerCase());
  }

  declares(name: string): boolean {
    return this.getShapes(name).length > 0 || this.nonClassNames.has(name.toLowerCase());
  }

  findByShortName(name: string): ClassShape[] {
    return this.byShortName.get(getShortName(name).toLowerCase()) ?? [];
  }

  getShapes(name: string): ClassShape[] {
    return this.findByShortName(name).filter((shape) => shape.name.toLowerCase() === name.toLowerCase());
  }

  findSubtypes(name: string): ClassShape[] {
    return this.classes.filter(({ parent, interfaces }) =>
      [parent, ...interfaces].some((other) => other?.toLowerCase() === name.toLowerCase()),
    );
  }
}
