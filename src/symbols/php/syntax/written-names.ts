import { isClass, type Node } from './ast.js';
import type { SyntaxTree } from './parse.js';

export interface WrittenName {
  written: string;
  offset: number;
  /** `class` where a namespace is not valid, as after `new`; `anything` for a type or a constant. */
  as: 'class' | 'attribute' | 'function' | 'anything';
}

/** Returns the names of classes, functions and constants in the code, excluding imports. */
export function collectWrittenNames({ nodes, source }: SyntaxTree): WrittenName[] {
  const names: WrittenName[] = [];
  for (const node of nodes) {
    if (node.kind === 'attribute') names.push({ written: node.name, offset: node.start, as: 'attribute' });
    if (node.kind === 'namespace') continue;
    for (const child of node.children) {
      // A name that differs from the source at its offset is `namespace\A`, or a node from the parser's error recovery.
      if (child.kind !== 'name' || child.name === '' || !source.startsWith(child.name, child.start)) continue;
      names.push({ written: child.name, offset: child.start, as: classifyNameUse(node, child) });
    }
  }
  return names;
}

function classifyNameUse(parent: Node, name: Node): WrittenName['as'] {
  if (parent.kind === 'call' && parent.what === name) return 'function';
  if ((parent.kind === 'new' || parent.kind === 'staticlookup') && parent.what === name) return 'class';
  if (parent.kind === 'bin' && parent.type === 'instanceof' && parent.right === name) return 'class';
  const isAncestor = parent.kind === 'traituse' || (isClass(parent) && parent.valueType !== name);
  return isAncestor || parent.kind === 'catch' ? 'class' : 'anything';
}
