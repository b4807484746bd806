import type { Rule } from 'eslint';

/** Returns a rule listener that calls `callback` for each import or re-export with a relative specifier. */
export function visitRelativeImports(callback: (node: Rule.Node, specifier: string) => void): Rule.RuleListener {
  return {
    'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration'(
      node: Rule.Node & { source?: { value?: unknown } | null },
    ) {
      const specifier = node.source?.value;
      if (typeof specifier === 'string' && specifier.startsWith('.')) callback(node, specifier);
    },
  };
}
