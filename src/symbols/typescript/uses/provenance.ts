import { ts } from 'ts-morph';
import type { Compilation } from '../compilation.js';
import { isExported } from '../exports.js';

/** The assumptions, beyond the example's own text, on which the type of an expression depends. */
export interface TypeProvenance {
  /** It depends on an import that only another example has. */
  otherImport: boolean;
  /** It depends on a variable of another example, which may only share the name. */
  otherVariable: boolean;
  /** That variable is exported, so other examples are meant to use it. */
  exported: boolean;
  /** It depends on a generic call, where an argument of unknown type may have caused wrong inference. */
  inference: boolean;
}

export function traceProvenance(start: ts.Node, compilation: Compilation): TypeProvenance {
  const provenance = { otherImport: false, otherVariable: false, exported: false, inference: false };
  const seen = new Set<ts.Node>();
  for (let node: ts.Node | undefined = start; node && !seen.has(node); node = findTypeSource(node, compilation)) {
    seen.add(node);
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
      const callee = compilation.checker.getNonNullableType(compilation.checker.getTypeAtLocation(node.expression));
      const signatures = ts.isNewExpression(node) ? callee.getConstructSignatures() : callee.getCallSignatures();
      provenance.inference ||= signatures.some(({ typeParameters }) => typeParameters?.length);
    }
    if (ts.isImportSpecifier(node)) {
      const variable = compilation.checker.getAliasedSymbol(compilation.checker.getSymbolAtLocation(node.name)!);
      provenance.exported = variable.declarations?.some(isExported) ?? false;
    }
    if (ts.isImportDeclaration(node) && node.getStart() >= compilation.getUnit(node)!.ownLength) {
      const [module] = compilation.checker.getSymbolAtLocation(node.moduleSpecifier)?.declarations ?? [];
      provenance[module && compilation.getUnit(module) ? 'otherVariable' : 'otherImport'] = true;
    }
  }
  return provenance;
}

/** Returns the node from which `node` gets its type. */
function findTypeSource(node: ts.Node, compilation: Compilation): ts.Node | undefined {
  if (ts.isIdentifier(node)) {
    return compilation.checker
      .getSymbolAtLocation(node)
      ?.declarations?.find((declaration) => compilation.getUnit(declaration));
  }
  if (ts.isImportDeclaration(node)) return undefined;
  if (ts.findAncestor(node, ts.isImportDeclaration)) return node.parent;
  if (ts.isBindingElement(node)) return node.parent.parent;
  if (ts.isVariableDeclaration(node)) {
    const loop = node.parent.parent;
    return node.type ?? node.initializer ?? (ts.isForOfStatement(loop) ? loop.expression : undefined);
  }
  if (ts.isParameter(node)) return node.type ?? ts.findAncestor(node, ts.isCallOrNewExpression);
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isAsExpression(node)) return node.type;
  if (ts.isJsxOpeningLikeElement(node)) return node.tagName;
  return 'expression' in node ? (node.expression as ts.Node | undefined) : undefined;
}
