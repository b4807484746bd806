import { isClass, isFunction, getVariableName, type FunctionNode, type Node, type NodeOf } from '../syntax/ast.js';
import type { SyntaxTree } from '../syntax/parse.js';
import { getLeadingComments, parseDeprecatedTag, extractLeadingType, findDocTags } from './doc-comments.js';
import type { Member, PhpParameter, TypeNames } from './shapes.js';
import { parseTypeNames, type ResolveClassName } from './type-names.js';

/** Reads a function or a method, without its modifiers. */
export function readFunction(
  node: NodeOf<'function' | 'method'>,
  syntax: SyntaxTree,
  resolve: ResolveClassName,
): Member {
  const doc = getDocComment(node, syntax);
  const parameters = node.arguments.flatMap((parameter) => readParameter(parameter, syntax) ?? []);
  const returnType = readDeclaredType(node, syntax);
  // The doc comment is more precise than the declared type: it may name `static`, a subtype or a template.
  const written = findDocTags(doc, 'return').map(extractLeadingType).at(-1) || returnType;
  const returnValues = !written || parameters[0]?.variadic ? collectReturnValues(node) : [];
  return {
    name: node.name.name || '',
    parameters,
    returns: returnType,
    type: written
      ? parseTypeNames(written, createTemplateAwareResolver(doc, parameters, resolve))
      : inferReturnType(node, returnValues, resolve),
    deprecated: readDeprecation(node, doc),
    constructs:
      (parameters[0]?.variadic && returnValues.length === 1 && isForwardedToConstructor(returnValues[0])) || undefined,
  };
}

export function readDeclaredType(
  node: { type: Node | null; nullable?: boolean },
  syntax: SyntaxTree,
): string | undefined {
  return node.type ? (node.nullable ? '?' : '') + getNormalizedText(node.type, syntax) : undefined;
}

interface DeclarationNode {
  start: number;
  name?: { start: number } | null;
  attrGroups?: NodeOf<'attrgroup'>[];
}

export function getDocComment({ start, name, attrGroups }: DeclarationNode, syntax: SyntaxTree): string {
  return getLeadingComments(syntax, Math.min(start, attrGroups?.[0]?.start ?? start), name?.start);
}

export function findAttribute({ attrGroups = [] }: DeclarationNode, name: string): NodeOf<'attribute'> | undefined {
  return attrGroups.flatMap(({ attrs }) => attrs).find((attribute) => attribute.name.replace(/^\\/, '') === name);
}

/**
 * Returns the message of a `@deprecated` tag or `#[Deprecated]` attribute, which may be empty, or undefined if there is
 * neither.
 */
export function readDeprecation(node: DeclarationNode, doc: string): string | undefined {
  const attribute = findAttribute(node, 'Deprecated');
  const [first] = attribute?.args ?? [];
  const message = first?.kind === 'namedargument' ? first.value : first;
  return parseDeprecatedTag(doc) ?? (attribute && (message?.kind === 'string' ? message.value : ''));
}

/**
 * Wraps `resolve` so that a `@template` name in `doc` resolves to `mixed`, or to `$N` if parameter N is its
 * `class-string`.
 */
export function createTemplateAwareResolver(
  doc: string,
  parameters: readonly PhpParameter[],
  resolve: ResolveClassName,
): ResolveClassName {
  const templates = findDocTags(doc, 'template').map((tag) => /\w+(?= |$)/.exec(tag.replace(/^-\w+/, ''))?.[0]);
  return (written) => {
    if (!templates.includes(written)) return resolve(written);
    const tag = findDocTags(doc, 'param').find((text) => text.includes(`class-string<${written}>`)) ?? '';
    const parameterIndex = parameters.findIndex(({ name }) => /\$(\w+)/.exec(tag)?.[1] === name);
    return parameterIndex < 0 ? 'mixed' : `$${parameterIndex}`;
  };
}

/** Returns the expressions of the function's own `return` statements, with null for a bare `return`. */
export function collectReturnValues({ body }: FunctionNode): (Node | null)[] {
  return collectScopeNodes(body).flatMap((node) => (node.kind === 'return' ? [node.expr] : []));
}

/** Returns `node` and its descendants, excluding nested functions and classes. */
function collectScopeNodes(node: Node | null): Node[] {
  return !node || isFunction(node) || isClass(node) ? [] : [node, ...node.children.flatMap(collectScopeNodes)];
}

/** Infers the return type of an untyped factory or fluent method from `returnValues`. */
function inferReturnType(
  node: FunctionNode,
  returnValues: (Node | null)[],
  resolve: ResolveClassName,
): TypeNames | undefined {
  const assignments = collectScopeNodes(node.body).filter((scopeNode) => scopeNode.kind === 'assign');
  const inferClass = (value: Node | null | undefined): TypeNames | undefined => {
    if (value === null || value?.kind === 'nullkeyword' || value?.kind === 'boolean') return [];
    if (getVariableName(value) === 'this') return ['static'];
    if (value?.kind !== 'new') return undefined;
    if (value.what?.kind === 'name') return [resolve(value.what.name)];
    return value.what?.kind === 'selfreference' || value.what?.kind === 'staticreference' ? ['self'] : undefined;
  };
  const types = returnValues.flatMap((returnValue) => {
    const variable = getVariableName(returnValue);
    const values = assignments.filter(({ left }) => variable && getVariableName(left) === variable);
    const isParameter = node.arguments.some(({ name }) => name?.name === variable);
    return values.length > 0 && !isParameter ? values.map(({ right }) => inferClass(right)) : [inferClass(returnValue)];
  });
  return types.length > 0 && types.every((type) => type !== undefined) ? [...new Set(types.flat())] : undefined;
}

/** Whether `returnValue` is `new static(...$arguments)`. */
function isForwardedToConstructor(returnValue: Node | null | undefined): boolean {
  return (
    returnValue?.kind === 'new' &&
    returnValue.what?.kind === 'staticreference' &&
    returnValue.arguments[0]?.kind === 'variadic'
  );
}

function readParameter(node: NodeOf<'parameter'>, syntax: SyntaxTree): PhpParameter | undefined {
  if (!node.name) return undefined;
  return {
    name: node.name.name,
    type: readDeclaredType(node, syntax),
    default: node.value ? getNormalizedText(node.value, syntax) || '…' : undefined,
    variadic: node.variadic || undefined,
  };
}

function getNormalizedText({ start, end }: Node, { source }: SyntaxTree): string {
  return source.slice(start, end).replace(/\s+/g, ' ');
}
