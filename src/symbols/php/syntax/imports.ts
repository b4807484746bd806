import { isPlaceholderName, normalizePhpName, qualifyName, getRootSegment, getShortName } from './names.js';
import type { NodeOf } from './ast.js';
import type { SyntaxTree } from './parse.js';

export interface PhpImport {
  kind: 'class' | 'function' | 'const';
  name: string;
  alias: string;
  offset: number;
}

/** A namespace and its imports, against which written names are resolved. */
export class NameContext {
  /** @param aliases by lower-case alias, which for a function ends in `()` */
  constructor(
    readonly namespace: string,
    readonly aliases: Map<string, string> = new Map(),
  ) {}

  /** Returns the full name if `written` has a leading backslash or starts with an imported alias. */
  resolveExplicit(written: string): string | undefined {
    if (written.startsWith('\\')) return normalizePhpName(written);
    const root = getRootSegment(written);
    const base = this.aliases.get(root.toLowerCase());
    return base === undefined ? undefined : normalizePhpName(base + written.slice(root.length));
  }

  /** Returns the full name according to PHP's resolution rules. */
  resolve(written: string): string {
    return this.resolveExplicit(written) ?? qualifyName(this.namespace, written);
  }
}

/** The `namespace` and `use` statements of a file or a snippet. */
export class ImportTable {
  readonly all: PhpImport[] = [];
  readonly namespaces: string[] = [];
  private readonly contexts = [{ start: -Infinity, context: new NameContext('') }];

  constructor({ nodes, source }: SyntaxTree) {
    for (const node of nodes) {
      if (node.kind === 'namespace') {
        const name = normalizePhpName(
          String(typeof node.name === 'object' && 'name' in node.name ? node.name.name : node.name),
        );
        this.contexts.push({ start: node.start, context: new NameContext(name) });
        if (name !== '') this.namespaces.push(name);
      } else if (node.kind === 'usegroup') {
        this.add(readUseGroup(node, source), node.start);
      }
    }
  }

  getContext(offset: number): NameContext {
    return this.contexts.findLast(({ start }) => start <= offset)!.context;
  }

  private add(imports: PhpImport[], start: number): void {
    let context = this.getContext(start);
    // A snippet may contain several files, which import different classes under one alias.
    if (imports.some((importEntry) => context.aliases.has(getImportKey(importEntry).toLowerCase()))) {
      context = new NameContext(context.namespace, new Map(context.aliases));
      this.contexts.push({ start, context });
    }
    for (const importEntry of imports) {
      this.all.push(importEntry);
      if (importEntry.kind !== 'const') context.aliases.set(getImportKey(importEntry).toLowerCase(), importEntry.name);
    }
  }
}

/** Returns the alias, with `()` appended unless it is a class's, since a function and a class may share an alias. */
export function getImportKey({ kind, alias }: PhpImport): string {
  return kind === 'class' ? alias : `${alias}()`;
}

function readUseGroup(group: NodeOf<'usegroup'>, source: string): PhpImport[] {
  return group.items.flatMap((item) => {
    const offset = source.indexOf(item.name, item.start);
    const end = offset + item.name.length;
    const name = normalizePhpName(qualifyName(group.name ?? '', item.name));
    const kind = item.type ?? group.type ?? 'class';
    // In a fragment, `use Foo;` may be a trait use whose class is omitted.
    const mayBeTrait = kind === 'class' && !item.alias && !name.includes('\\');
    if (item.name === '' || mayBeTrait || isPlaceholderName(item.name, source.slice(end, end + 40))) return [];
    return { kind, name, alias: item.alias?.name ?? getShortName(name), offset };
  });
}
