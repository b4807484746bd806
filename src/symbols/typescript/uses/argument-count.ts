import { ts } from 'ts-morph';
import { t } from '../../../core/messages.js';
import type { Compilation } from '../compilation.js';
import { isInTypeScript } from './missing.js';
import { traceProvenance } from './provenance.js';
import { TypeShape } from './shape.js';
import { listSignatures } from './signatures.js';
import { hasErrorSuppression, isReliablyParsed, type UsageCheck } from './usage-check.js';

const ELISION = /\.{3}|…|\/[/*]/;
const MAY_BE_VOID = ts.TypeFlags.Void | ts.TypeFlags.Instantiable;

/** Reports a call whose argument count matches no overload. */
export const checkArgumentCount: UsageCheck = (node, unit, compilation) => {
  if (!ts.isCallOrNewExpression(node) || !isReliablyParsed(node, unit)) return [];
  const { checker } = compilation;
  const nameNode = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  const signatures = listSignatures(node, checker);
  const hasExplicitSignatures =
    signatures.length > 0 && signatures.every((signature) => isExplicitSignature(signature, compilation));
  const args = node.arguments ?? [];
  if (!hasExplicitSignatures || !ts.isIdentifier(nameNode) || args.some(ts.isSpreadElement)) return [];

  const ranges = signatures.map((signature) => computeArityRange(signature, compilation));
  if (ranges.some(({ minCount, maxCount }) => minCount <= args.length && args.length <= maxCount)) return [];
  const minCount = Math.min(...ranges.map((range) => range.minCount));
  const maxCount = Math.max(...ranges.map((range) => range.maxCount));
  const trailingText = unit.script.code.slice(unit.start + (args.at(-1) ?? node.expression).end, unit.start + node.end);
  const provenance = traceProvenance(node.expression, compilation);
  if (
    provenance.otherVariable ||
    hasErrorSuppression(nameNode) ||
    (args.length < maxCount && ELISION.test(trailingText))
  )
    return [];

  const receiver = ts.isPropertyAccessExpression(node.expression) && node.expression.expression;
  const owner = receiver && new TypeShape(checker.getTypeAtLocation(receiver), compilation).name;
  const name = nameNode.text;
  const count = args.length;
  const problem =
    count < minCount
      ? t('{name} needs {least, plural, one {# argument} other {# arguments}}, and is given {count}.', {
          name,
          least: minCount,
          count,
        })
      : count > maxCount
        ? t('{name} takes at most {most, plural, one {# argument} other {# arguments}}, and is given {count}.', {
            name,
            most: maxCount,
            count,
          })
        : t('No overload of {name} takes {count, plural, one {# argument} other {# arguments}}.', { name, count });
  const signature = `${name}(${listParameters(signatures[0]!).map(formatParameter).join(', ')})`;
  return [
    {
      offset: nameNode.getStart(),
      symbol: owner ? `${owner}::${name}` : name,
      status: 'drift',
      kind: 'call-signature',
      proven: !provenance.otherImport,
      message: t('{problem} It is declared as {signature}.', { problem, signature }),
      suggestions: [],
      signature,
    },
  ];
};

/**
 * Whether the library declares the signature directly in TypeScript. A named function type does not count: inference
 * may have chosen it from several.
 */
function isExplicitSignature({ declaration }: ts.Signature, compilation: Compilation): boolean {
  if (!declaration || !compilation.isInLibrary(declaration) || !isInTypeScript(declaration)) return false;
  if (ts.isFunctionTypeNode(declaration))
    return !ts.isTypeNode(declaration.parent) && !ts.isTypeAliasDeclaration(declaration.parent);
  return !ts.isCallSignatureDeclaration(declaration);
}

function listParameters(signature: ts.Signature): ts.ParameterDeclaration[] {
  return signature.getDeclaration().parameters.filter(({ name }) => name.getText() !== 'this');
}

function computeArityRange(signature: ts.Signature, compilation: Compilation): { minCount: number; maxCount: number } {
  const parameters = listParameters(signature);
  const isRequired = (parameter: ts.ParameterDeclaration): boolean => {
    if (parameter.dotDotDotToken || parameter.questionToken || parameter.initializer) return false;
    const type = compilation.checker.getTypeAtLocation(parameter);
    // A class's type parameter may be `void`; the function's own is inferred from this argument.
    if (signature.typeParameters?.includes(type)) return true;
    return !(type.isUnion() ? type.types : [type]).some(({ flags }) => flags & MAY_BE_VOID);
  };
  const hasRest = parameters.some(({ dotDotDotToken }) => dotDotDotToken);
  return { minCount: parameters.findLastIndex(isRequired) + 1, maxCount: hasRest ? Infinity : parameters.length };
}

function formatParameter({ name, dotDotDotToken, questionToken, initializer }: ts.ParameterDeclaration): string {
  return `${dotDotDotToken ? '...' : ''}${ts.isIdentifier(name) ? name.text : 'options'}${questionToken || initializer ? '?' : ''}`;
}
