import {
  getCalleeName,
  getClassReference,
  isLookup,
  getMemberIdentifier,
  getStringValue,
  getVariableName,
  type Node,
  type NodeOf,
} from '../syntax/ast.js';
import { ELIDED_EXPRESSION } from '../syntax/fragments.js';
import { resolveCalledMethod } from './called-method.js';
import { inferMemberType, resolveTypeNames } from './members.js';
import type { Scope } from './scope.js';
import {
  isObject,
  getItemType,
  NON_OBJECT,
  allowSubclasses,
  createUnion,
  UNKNOWN,
  markUncertain,
  type ValueType,
} from './type.js';

/** The global variables of every Bitrix page, with their classes. */
const BITRIX_GLOBALS = new Map([
  ['APPLICATION', 'CMain'],
  ['CACHE_MANAGER', 'CCacheManager'],
  ['DB', 'CDatabase'],
  ['USER', 'CUser'],
  ['USER_FIELD_MANAGER', 'CUserTypeManager'],
]);

/** Returns the type of `node`. The types of its subexpressions must already be in `scope`. */
export function inferExpressionType(node: Node, scope: Scope): ValueType {
  switch (node.kind) {
    case 'variable': {
      const name = getVariableName(node) ?? '';
      if (name === 'this') return typeof scope.owner === 'object' ? { classes: [scope.owner], exact: false } : UNKNOWN;
      const global = BITRIX_GLOBALS.get(name);
      const type = scope.variables.get(name) ?? (global && allowSubclasses(scope.hierarchy.getClassType(global)));
      return type || (scope.snippetVariables?.get(name) ?? scope.guessTypeFromVariableName(name) ?? UNKNOWN);
    }
    case 'assign':
      if (node.operator === '??=') return createUnion([scope.getType(node.left), scope.getType(node.right)]);
      return node.operator === '=' ? scope.getType(node.right) : UNKNOWN;
    case 'new':
      return inferNewType(node, scope);
    case 'call':
      return inferCallType(node, scope);
    case 'propertylookup':
    case 'nullsafepropertylookup':
      return inferLookupType(scope.getType(node.what), 'property', getMemberIdentifier(node)?.name, scope);
    case 'staticlookup': {
      if (getClassReference(node)) return UNKNOWN;
      const property = getVariableName(node.offset);
      return inferLookupType(
        scope.resolveClassNode(node.what),
        property ? 'property' : 'constant',
        property ?? getMemberIdentifier(node)?.name,
        scope,
      );
    }
    case 'offsetlookup': {
      const key = getClassReference(node.offset);
      return key && isContainer(node.what, scope)
        ? allowSubclasses(scope.resolveClassNode(key))
        : getItemType(scope.getType(node.what));
    }
    case 'clone':
      return scope.getType(node.what);
    case 'retif':
      return createUnion([scope.getType(node.trueExpr ?? node.test), scope.getType(node.falseExpr)]);
    case 'bin':
      return node.type === '??' ? createUnion([scope.getType(node.left), scope.getType(node.right)]) : UNKNOWN;
    case 'match':
      return createUnion(node.arms.map((arm) => (arm.kind === 'matcharm' ? scope.getType(arm.body) : NON_OBJECT)));
    case 'nullkeyword':
    case 'boolean':
    case 'throw':
      return NON_OBJECT;
    default:
      return UNKNOWN;
  }
}

function inferNewType({ what }: NodeOf<'new'>, scope: Scope): ValueType {
  const anonymous = what?.kind === 'class' && scope.code.declarations.classes.get(what);
  if (anonymous) return { classes: [anonymous], exact: true };
  if (!what || !/^name$|reference$/.test(what.kind)) return UNKNOWN;
  const type = scope.resolveClassNode(what);
  // A trait cannot be instantiated, so a short name that resolved to a trait means another class.
  return type.classes?.some(({ kind }) => kind === 'trait') ? UNKNOWN : type;
}

function inferLookupType(
  on: ValueType,
  kind: 'property' | 'constant',
  name: string | undefined,
  scope: Scope,
): ValueType {
  return isObject(on) && name ? inferMemberType(on, kind, name, scope.hierarchy) : propagateUnknown(on);
}

function inferCallType(call: NodeOf<'call'>, scope: Scope): ValueType {
  const { what, arguments: args } = call;
  const [first] = args;
  // `f(...)` may be a closure of `f`, and not its result.
  const isClosure =
    args.length === 1 &&
    first?.kind === 'name' &&
    ELIDED_EXPRESSION.test(first.name) &&
    /^\.{3}\s*\)\s*[;,)]/.test(scope.getText({ start: first.start, end: first.start + 8 }));
  if (isClosure || first?.kind === 'variadicplaceholder') return UNKNOWN;
  const getArgumentClass = (argumentIndex: number): ValueType => {
    const classNode = getClassReference(args[argumentIndex]);
    return classNode ? scope.resolveClassNode(classNode) : UNKNOWN;
  };

  let type: ValueType = UNKNOWN;
  const method = resolveCalledMethod(call, scope);
  if (method) {
    const on = isLookup(what) && what.what?.kind === 'parentreference' ? allowSubclasses(method.on) : method.on;
    type = isObject(on)
      ? inferMemberType(on, 'method', method.name, scope.hierarchy, getArgumentClass)
      : propagateUnknown(on);
  } else if (what?.kind === 'name') {
    const names = scope.resolveFunction(what.name, what.start).declared?.type;
    if (names) type = resolveTypeNames(names, scope.hierarchy, UNKNOWN, getArgumentClass);
  }
  return type.classes ? type : (inferServiceType(call, scope) ?? type);
}

/** Returns the type of a service lookup such as `app(A::class)` or `$container->get(A::class)`. */
function inferServiceType(call: NodeOf<'call'>, scope: Scope): ValueType | undefined {
  const [key] = call.arguments;
  const classNode = getClassReference(key);
  const literalClassName = /^\\?\w+(?:\\\w+)+$/.exec(getStringValue(key) ?? '')?.[0];
  const isServiceLookup = isLookup(call.what)
    ? /^(?:get|make|makewith|resolve)$/.test(getCalleeName(call)) && isContainer(call.what.what, scope)
    : /^(?:app|resolve)$/.test(getCalleeName(call));
  if (!isServiceLookup || !(classNode || literalClassName)) return undefined;
  const type = classNode ? scope.resolveClassNode(classNode) : scope.resolveClass(`\\${literalClassName}`, call.start);
  return markUncertain(allowSubclasses(type), type.classes?.some(({ abstract }) => abstract) ? 'likely' : undefined);
}

function isContainer(node: Node | undefined, scope: Scope): boolean {
  return (
    node !== undefined && /(?:\bapp|container|locator|\bdi)(?:::getInstance)?(?:\(\))?$/i.test(scope.getText(node))
  );
}

/** Returns an unknown type for a value derived from `type`. If `type` is itself unknown, its reason is kept. */
function propagateUnknown(type: ValueType): ValueType {
  return type.classes ? UNKNOWN : { why: type.why };
}
