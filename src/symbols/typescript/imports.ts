import { ts } from 'ts-morph';
import { listBoundNames } from './exports.js';

export interface ImportedName {
  specifier: string;
  /** The exported name, regardless of the local alias. */
  name: string;
  offset: number;
}

/**
 * Returns the names that `code` imports or re-exports. TypeScript's parser recovers from errors, so `code` may be a
 * fragment.
 */
export function findImports(code: string): ImportedName[] {
  // Parse as TS, which only skips JSX. In TSX, a cast such as `<T>x` would consume the rest of the code.
  const source = ts.createSourceFile('snippet.ts', code, ts.ScriptTarget.Latest, true);
  const names: ImportedName[] = [];
  const namespaces = new Map<string, string>();
  const addName = (specifier: string, node: ts.Node, name: string = node.getText().replace(/['"]/g, '')): void => {
    if (/^[\w$]+$/.test(name)) names.push({ specifier, name, offset: node.getStart() });
  };

  const visitNode = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) && ts.isStringLiteral(node.moduleSpecifier)) {
      const specifier = node.moduleSpecifier.text;
      const { name, namedBindings } = node.importClause ?? {};
      if (name) addName(specifier, name, 'default');
      if (namedBindings && ts.isNamespaceImport(namedBindings)) namespaces.set(namedBindings.name.text, specifier);
      else
        for (const element of namedBindings?.elements ?? []) addName(specifier, element.propertyName ?? element.name);
    } else if (ts.isExportDeclaration(node) && node.moduleSpecifier && ts.isStringLiteral(node.moduleSpecifier)) {
      const elements = node.exportClause && ts.isNamedExports(node.exportClause) ? node.exportClause.elements : [];
      for (const element of elements) addName(node.moduleSpecifier.text, element.propertyName ?? element.name);
    } else if (ts.isVariableDeclaration(node) && ts.isObjectBindingPattern(node.name)) {
      const specifier = node.initializer && getLoadedSpecifier(node.initializer);
      for (const { propertyName, name, dotDotDotToken } of node.name.elements) {
        if (specifier && !dotDotDotToken) addName(specifier, propertyName ?? name);
      }
    } else if (ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node)) {
      const [left, right] = ts.isQualifiedName(node) ? [node.left, node.right] : [node.expression, node.name];
      const specifier = ts.isIdentifier(left) && namespaces.get(left.text);
      if (specifier && !isShadowed(left)) addName(specifier, right);
    }
    ts.forEachChild(node, visitNode);
  };
  visitNode(source);
  return names;
}

/** Whether a parameter or variable of an enclosing scope shadows the import `name`. */
function isShadowed(name: ts.Node): boolean {
  const declaresName = (node: ts.Node): boolean =>
    ts.isVariableDeclaration(node) || ts.isParameter(node)
      ? listBoundNames(node.name).includes(name.getText())
      : (ts.isVariableStatement(node) || ts.isVariableDeclarationList(node)) && !!ts.forEachChild(node, declaresName);
  return ts.findAncestor(name, (scope) => !!ts.forEachChild(scope, declaresName)) !== undefined;
}

/** Returns `x` for `require('x')` or `await import('x')`. */
function getLoadedSpecifier(expression: ts.Expression): string | undefined {
  const call = ts.isAwaitExpression(expression) ? expression.expression : expression;
  if (!ts.isCallExpression(call) || !/^(?:require|import)$/.test(call.expression.getText())) return undefined;
  const [argument] = call.arguments;
  return argument && ts.isStringLiteralLike(argument) ? argument.text : undefined;
}
