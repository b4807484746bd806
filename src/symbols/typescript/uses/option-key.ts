import { ts } from 'ts-morph';
import { t } from '../../../core/messages.js';
import { FOUND, createUnchecked } from '../../mention.js';
import type { Compilation } from '../compilation.js';
import { diagnoseMissingProperty } from './missing.js';
import { traceProvenance } from './provenance.js';
import { TypeShape } from './shape.js';
import { listSignatures, type CallLikeNode } from './signatures.js';
import { isReliablyParsed, type UsageCheck } from './usage-check.js';

/** Props that a framework handles itself, and `data-*` and `aria-*`, which any component accepts. */
const FRAMEWORK_PROP = /^(?:key|ref|children|class|style|slot)$|-/;
const ELEMENT = Symbol('an element of an array');

/**
 * The location of an object literal: `anchor` is the call or other node that gives it a contextual type, and `keys` is
 * the path from there.
 */
interface ObjectLocation {
  anchor: ts.Node;
  argument: number;
  keys: (string | typeof ELEMENT)[];
}

/** Checks the keys of an object literal that is passed to the library, and the props of its components. */
export const checkOptionKeys: UsageCheck = (node, unit, compilation) => {
  if (!ts.isObjectLiteralExpression(node) && !ts.isJsxAttributes(node)) return [];
  const expected = compilation.checker.getContextualType(node);
  const shape = expected && new TypeShape(expected, compilation);
  if (!shape || shape.members.length === 0) return [];
  const location = locateObject(node);
  const { anchor } = location;
  const owner = formatOwnerName(location, shape);
  const isProps = ts.isJsxAttributes(node);

  return node.properties.flatMap(({ name: nameNode }) => {
    if (!nameNode || !(ts.isIdentifier(nameNode) || ts.isStringLiteral(nameNode))) return [];
    const name = nameNode.text;
    if (name === '' || (isProps && FRAMEWORK_PROP.test(name))) return [];
    const mention = { offset: nameNode.getStart(), symbol: `${owner}::${name}` };
    const memberSymbols = shape.findMembers(name);
    if (memberSymbols.length > 0)
      return memberSymbols.some((memberSymbol) => shape.isDeclaredInLibrary(memberSymbol))
        ? { ...mention, ...FOUND }
        : [];

    // Prose may omit the preceding arguments, so accept a key of any parameter.
    if (unit.script.isInProse && isCall(anchor) && isKeyOfAnyArgument(name, anchor, location, compilation)) {
      return { ...mention, ...FOUND };
    }
    // If no overload matches, the contextual type has the keys of only one of them.
    const parameterShapes = isCall(anchor) ? getDeclaredShapes(anchor, location, compilation) : [];
    if (parameterShapes.some((candidate) => candidate && candidate.findMembers(name).length > 0))
      return { ...mention, ...FOUND };
    if (
      parameterShapes.some(
        (candidate) => candidate?.isGeneric || (parameterShapes.length > 1 && candidate?.doubt?.cause === 'dynamic'),
      )
    ) {
      return { ...mention, ...createUnchecked('dynamic', t('the function takes objects with further keys')) };
    }
    const rejectsExcessKeys = isCall(anchor)
      ? parameterShapes.every((candidate) => candidate && !candidate.isUnknown)
      : isAnnotation(anchor);
    const missing = {
      kind: 'unknown-option' as const,
      node: nameNode,
      name,
      owner,
      shape,
      provenance: traceProvenance(ts.isCallOrNewExpression(anchor) ? anchor.expression : anchor, compilation),
      // Types lag behind code: a key that the library reads may work although this type omits it.
      isPlain: rejectsExcessKeys && isReliablyParsed(node, unit) && !compilation.isReadInLibrary(name),
      problem: isProps
        ? t('{owner} has no prop {name}.', { owner, name })
        : t('{owner} takes no key {name}.', { owner, name }),
    };
    return { ...mention, ...diagnoseMissingProperty(missing, compilation) };
  });
};

function isCall(node: ts.Node): node is CallLikeNode {
  return ts.isCallOrNewExpression(node) || ts.isJsxOpeningLikeElement(node);
}

/** Whether `node` triggers excess property checks. In a cast or a callback's result, TypeScript accepts extra keys. */
function isAnnotation(node: ts.Node): boolean {
  return ts.isVariableDeclaration(node) || ts.isSatisfiesExpression(node);
}

function locateObject(object: ts.Node): ObjectLocation {
  const keys: ObjectLocation['keys'] = [];
  let node = object;
  for (; ; node = node.parent) {
    const { parent } = node;
    if (ts.isPropertyAssignment(parent) || ts.isJsxAttribute(parent))
      keys.unshift(parent.name.getText().replace(/['"]/g, ''));
    else if (ts.isArrayLiteralExpression(parent)) keys.unshift(ELEMENT);
    else if (!isWrapper(parent)) break;
  }
  const anchor = node.parent;
  const argument = ts.isCallOrNewExpression(anchor) ? (anchor.arguments?.indexOf(node as ts.Expression) ?? 0) : 0;
  return { anchor, argument, keys };
}

function isWrapper(node: ts.Node): boolean {
  return [ts.isObjectLiteralExpression, ts.isJsxAttributes, ts.isJsxExpression, ts.isParenthesizedExpression].some(
    (isKind) => isKind(node),
  );
}

/**
 * Returns the type that each overload declares at the location, before inference, or undefined where that type is
 * computed.
 */
function getDeclaredShapes(
  call: CallLikeNode,
  { argument, keys }: ObjectLocation,
  compilation: Compilation,
): (TypeShape | undefined)[] {
  const { checker } = compilation;
  return listSignatures(call, checker).flatMap((signature) => {
    let types = [signature.getTypeParameterAtPosition(argument)];
    const parameter = signature.parameters[argument];
    if (
      parameter &&
      !parameter.declarations?.some((declaration) => ts.isParameter(declaration) && declaration.dotDotDotToken)
    ) {
      types = [checker.getTypeOfSymbol(parameter)];
    } else if (!parameter && types[0]!.flags & ts.TypeFlags.Any) return [];
    for (const key of keys) {
      const shapes = types.map((type) => new TypeShape(type, compilation));
      const generic = shapes.find((shape) => shape.isGeneric);
      if (generic) return generic;
      types = shapes.flatMap((shape) =>
        key === ELEMENT
          ? shape.parts.flatMap((part) => part.getNumberIndexType() ?? [])
          : [
              ...shape.findMembers(key).map((memberSymbol) => checker.getTypeOfSymbol(memberSymbol)),
              ...shape.parts.flatMap((part) => part.getStringIndexType() ?? []),
            ],
      );
    }
    const shapes = types.map((type) => new TypeShape(type, compilation));
    const isComputed = (shape: TypeShape): boolean =>
      !shape.isGeneric && shape.parts.some(({ flags }) => flags & ts.TypeFlags.Instantiable);
    return shapes.length === 0 ? [undefined] : shapes.map((shape) => (isComputed(shape) ? undefined : shape));
  });
}

function isKeyOfAnyArgument(
  name: string,
  call: CallLikeNode,
  location: ObjectLocation,
  compilation: Compilation,
): boolean {
  return listSignatures(call, compilation.checker)
    .flatMap(({ parameters }) => [...parameters.keys()])
    .flatMap((argument) => getDeclaredShapes(call, { ...location, argument }, compilation))
    .some((shape) => shape?.findMembers(name).length);
}

/**
 * Returns the callee's name for a top-level argument (`createQueue`), else the type's name, else the key path
 * (`createQueue.retry`).
 */
function formatOwnerName({ anchor, keys }: ObjectLocation, shape: TypeShape): string {
  const callee = ts.isJsxOpeningLikeElement(anchor)
    ? anchor.tagName
    : ts.isCallOrNewExpression(anchor) && anchor.expression;
  const calleeName = callee && (ts.isPropertyAccessExpression(callee) ? callee.name : callee);
  const keyPath = [
    calleeName && ts.isIdentifier(calleeName) ? calleeName.text : 'object',
    ...keys.filter((key) => key !== ELEMENT),
  ].join('.');
  return callee && keys.length === 0 ? keyPath : (shape.name ?? keyPath);
}
