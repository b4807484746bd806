import type { SourceFile } from '../../source-tree.js';
import { listMembers } from './shapes.js';
import { toClassShape, type NameIndex } from './name-index.js';
import { readTransientBytes } from './read-source.js';

const METHOD = /(?:function\s+&?|@method\s[^(\n]*?|(macro)\(\s*['"])(\w+)(?=\s*[('"])/g;
const IMPORT = /\nuse \\?(\w+)\\(?:[\w\\]+\\)?(\w+)(?: as (\w+))?;/g;

/**
 * The unqualified method, macro and imported class names in a library, regardless of owner. The first query of each
 * kind rereads the files, so query only names that would otherwise be reported.
 */
export class ShortNameIndex {
  /** Maps each lower-case name to whether it is a macro. */
  private methods: Map<string, boolean> | undefined;
  private foreignClasses: Set<string> | undefined;

  constructor(
    private readonly files: readonly SourceFile[],
    private readonly indexes: readonly NameIndex[],
    private readonly isOwnRoot: (root: string) => boolean,
  ) {}

  /** Whether `name` is a method of any class, a function or a macro. */
  hasMethod(name: string): boolean {
    return (this.methods ??= this.readMethods()).has(name.toLowerCase());
  }

  hasMacro(name: string): boolean {
    return (this.methods ??= this.readMethods()).get(name.toLowerCase()) ?? false;
  }

  /** Whether the code or its tests import `shortName` from another package, or as an alias. */
  hasForeignClass(shortName: string): boolean {
    return (this.foreignClasses ??= this.readForeignClasses()).has(shortName);
  }

  private readMethods(): Map<string, boolean> {
    const indexedMethods = this.indexes.flatMap(({ classes }) =>
      classes.flatMap((indexedClass) => listMembers(toClassShape(indexedClass), 'method')),
    );
    const methods = new Map(indexedMethods.map(({ name }) => [name.toLowerCase(), false]));
    for (const { path } of this.files.filter(({ role }) => role === 'library')) {
      for (const [, macro, name = ''] of readTransientBytes(path).toString('latin1').matchAll(METHOD)) {
        if (macro || !methods.has(name.toLowerCase())) methods.set(name.toLowerCase(), macro !== undefined);
      }
    }
    return methods;
  }

  private readForeignClasses(): Set<string> {
    const classes = new Set<string>();
    for (const { path } of this.files) {
      const bytes = readTransientBytes(path);
      // Imports end where the first brace opens.
      const head = bytes.toString('latin1', 0, Math.max(0, bytes.indexOf('\n{')) || bytes.length);
      for (const [, root = '', name = '', alias] of head.matchAll(IMPORT)) {
        if (alias ?? !this.isOwnRoot(root)) classes.add(alias ?? name);
      }
    }
    return classes;
  }
}
