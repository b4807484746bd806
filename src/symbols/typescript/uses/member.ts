import { ts } from 'ts-morph';
import { t } from '../../../core/messages.js';
import { FOUND, createUnchecked, type Resolution } from '../../mention.js';
import type { Compilation } from '../compilation.js';
import { diagnoseMissingProperty } from './missing.js';
import { traceProvenance } from './provenance.js';
import { TypeShape } from './shape.js';
import { isReliablyParsed, type UsageCheck } from './usage-check.js';

const RUNTIME_FUNCTION_MEMBER =
  /^(?:(?:capture|prepare)StackTrace|stackTraceLimit|mock(?:[A-Z]\w*)?|called\w*|callCount|calls|and|restore|returns|resolves|rejects)$/;

/** Checks a member access: `queue.push`, or `push` in `const { push } = queue`. */
export const checkMemberAccess: UsageCheck = (node, unit, compilation) => {
  const access = parseMemberAccess(node);
  if (!access) return [];
  const { receiver, nameNode } = access;
  const { checker } = compilation;
  const name = nameNode.text;
  const offset = nameNode.getStart();
  const valueShape = new TypeShape(checker.getTypeAtLocation(receiver), compilation);
  const mayNameType = unit.script.isInProse && valueShape.findMembers(name).length === 0;
  const shape = (mayNameType && findTypeByName(receiver, name, compilation)) || valueShape;
  if (shape.isUnknown) {
    if (/^process\b/.test(receiver.getText())) return [];
    return [
      {
        offset,
        symbol: `${getReceiverName(receiver)}::${name}`,
        ...createUnchecked('unclear-owner', t('the type of {name} is not known', { name: getReceiverName(receiver) })),
      },
    ];
  }
  // The members of a module namespace are checked as imports.
  if (shape.type.getSymbol()?.declarations?.some(ts.isSourceFile) || (shape.members.length === 0 && !shape.name))
    return [];

  const owner = shape.name ?? getReceiverName(receiver);
  const mention = { offset, symbol: `${owner}::${name}` };
  const memberSymbols = shape.findMembers(name);
  if (memberSymbols.length > 0)
    return memberSymbols.some((memberSymbol) => shape.isDeclaredInLibrary(memberSymbol))
      ? [{ ...mention, ...FOUND }]
      : [];
  if (isAddedAtRunTime(name, shape))
    return [{ ...mention, ...createUnchecked('outside-code', t('Node or a test framework adds it')) }];
  const provenance = traceProvenance(ts.isObjectBindingPattern(receiver) ? receiver.parent : receiver, compilation);
  // In `chat.stop()` without an import in the example, `chat` is more likely a variable than the function of that name.
  if (provenance.otherImport && ts.isIdentifier(receiver) && shape.type.getCallSignatures().length > 0) return [];
  const resolution =
    explainPossibleSubtype(receiver, name, shape, compilation) ??
    diagnoseMissingProperty(
      {
        kind: 'unknown-member',
        node: nameNode,
        name,
        owner,
        shape,
        provenance,
        isPlain: isReliablyParsed(node, unit) && !isAssignedOrTested(name, unit.text),
        problem: t('{owner} has no member {name}.', { owner, name }),
      },
      compilation,
    );
  return [{ ...mention, ...resolution }];
};

function parseMemberAccess(node: ts.Node): { receiver: ts.Node; nameNode: ts.Identifier } | undefined {
  const isBinding = ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken;
  const [receiver, nameNode] = isBinding
    ? [node.parent, node.propertyName ?? node.name]
    : ts.isPropertyAccessExpression(node)
      ? [node.expression, node.name]
      : [];
  return receiver && nameNode && ts.isIdentifier(nameNode) && nameNode.text !== '' ? { receiver, nameNode } : undefined;
}

/**
 * Returns an unchecked resolution if a subtype has the member `name`. A test that the compiler cannot follow, such as
 * an undeclared type guard, may select that subtype.
 */
function explainPossibleSubtype(
  receiver: ts.Node,
  name: string,
  shape: TypeShape,
  compilation: Compilation,
): Resolution | undefined {
  const { checker } = compilation;
  const subtype = compilation
    .findMemberOwners(name)
    .filter((owner) => (ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner)) && owner.heritageClauses)
    .map((owner) => checker.getTypeAtLocation(owner))
    .find((type) => checker.isTypeAssignableTo(type, shape.type));
  const initializer = checker.getSymbolAtLocation(receiver)?.declarations?.find(ts.isVariableDeclaration)?.initializer;
  const isConstructedLocally = ts.isNewExpression(initializer ?? receiver);
  if (!subtype || isConstructedLocally) return undefined;
  return createUnchecked(
    'unclear-owner',
    t('the value may be a {type}, which has it', { type: checker.typeToString(subtype) }),
  );
}

/**
 * Returns the library type that `receiver` names. Prose writes `Queue.push()` and `QueueOptions.paused` for a type's
 * members, usually without an import.
 */
function findTypeByName(receiver: ts.Node, name: string, compilation: Compilation): TypeShape | undefined {
  if (!ts.isIdentifier(receiver)) return undefined;
  const { checker } = compilation;
  const [declaration] = checker.getSymbolAtLocation(receiver)?.declarations ?? [];
  // A one-word name with no import may be any package's.
  if (declaration ? !ts.isImportSpecifier(declaration) : !/[a-z][A-Z]/.test(receiver.text)) return undefined;
  const shapes = compilation
    .findTypesNamed(receiver.text)
    .flatMap((node) => {
      const type = checker.getTypeAtLocation(node);
      return ts.isClassDeclaration(node) ? [type, checker.getTypeOfSymbol(type.symbol)] : type;
    })
    .map((type) => new TypeShape(type, compilation));
  return shapes.find((shape) => shape.isUnknown || shape.findMembers(name).length > 0) ?? shapes[0];
}

/**
 * Whether `name` is a V8 static of `Error` or a property that a spy adds to a function. Their typings are not loaded.
 */
function isAddedAtRunTime(name: string, { type }: TypeShape): boolean {
  const isFunction = type.getCallSignatures().length + type.getConstructSignatures().length > 0;
  return isFunction && RUNTIME_FUNCTION_MEMBER.test(name);
}

/**
 * Whether `code` assigns the property `name` or tests for its existence. JavaScript allows both for an undeclared
 * member.
 */
function isAssignedOrTested(name: string, code: string): boolean {
  const pieces = code.split(`.${name}`);
  return pieces.slice(1).some((textAfter, index) => {
    if (/^\s*(?:(?:\?\?|\|\|)?=(?![=>])|\?\.\()/.test(textAfter)) return true;
    return (
      /(?:typeof |if \(!?)[\w$.?]+$/.test(pieces[index]!.slice(-80)) &&
      /^\s*(?:[)&|]|[!=]==? ?['"](?:func|undef))/.test(textAfter)
    );
  });
}

/** Returns a display name for a value whose type has no name. */
function getReceiverName(receiver: ts.Node): string {
  if (ts.isPropertyAccessExpression(receiver)) return receiver.name.text;
  if (ts.isIdentifier(receiver)) return receiver.text;
  const { expression, initializer } = (ts.isObjectBindingPattern(receiver) ? receiver.parent : receiver) as Partial<
    ts.CallExpression & ts.VariableDeclaration
  >;
  const source = expression ?? initializer;
  return source ? getReceiverName(source) : 'object';
}
