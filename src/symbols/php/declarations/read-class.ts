import { getClassReference, type ClassNode, type Node, type NodeOf } from '../syntax/ast.js';
import type { SyntaxTree } from '../syntax/parse.js';
import { getLeadingComments, parseDeprecatedTag, extractLeadingType, findDocTags } from './doc-comments.js';
import {
  readDeclaredType,
  readDeprecation,
  getDocComment,
  readFunction,
  collectReturnValues,
  createTemplateAwareResolver,
} from './read-function.js';
import { createEmptyShape, getMemberKey, type ClassShape, type Member, type MemberKind } from './shapes.js';
import { parseTypeNames, type ResolveClassName } from './type-names.js';

type MemberEntry = [MemberKind, Member];

export function readClass(
  node: ClassNode,
  { name, origin }: Pick<ClassShape, 'name' | 'origin'>,
  syntax: SyntaxTree,
  resolveClass: ResolveClassName,
): ClassShape {
  const doc = getDocComment(node, syntax);
  const resolve = createTemplateAwareResolver(doc, [], resolveClass);
  const resolveNames = (nodes: Node | Node[] | null | undefined): string[] =>
    [nodes ?? []].flat().flatMap((ancestor) => (ancestor.kind === 'name' ? resolve(ancestor.name) : []));
  const body = node.body ?? [];
  const shape: ClassShape = {
    ...createEmptyShape(name, origin, node.kind),
    abstract: node.isAbstract || node.kind === 'interface' || node.kind === 'trait' || undefined,
    final: node.isFinal || undefined,
    deprecated: readDeprecation(node, doc),
    parent: node.kind === 'class' ? resolveNames(node.extends)[0] : undefined,
    interfaces: resolveNames(node.kind === 'interface' ? node.extends : node.implements),
    traits: body.flatMap((member) => (member.kind === 'traituse' ? resolveNames(member.traits) : [])),
    mixins: findDocTags(doc, 'mixin').flatMap((tag) => parseTypeNames(extractLeadingType(tag), resolve) ?? 'mixed'),
    facadeOf: findFacadeTarget(body, doc, resolve),
    open:
      node === syntax.looseMembers ||
      findDocTags(doc, 'require-extends').length > 0 ||
      syntax.errors.some(({ offset }) => offset >= node.start && offset <= node.end) ||
      undefined,
  };
  const declaredMembers = body.flatMap((member) => readMember(member, syntax, resolve));
  // Explicit declarations come last, so that they replace implicit and documented members.
  for (const [kind, member] of [
    ...listImplicitEnumMembers(node),
    ...readDocumentedMembers(doc, resolve),
    ...declaredMembers,
  ]) {
    shape.members.set(getMemberKey(kind, member.name), member);
  }
  return shape;
}

function readMember(node: Node, syntax: SyntaxTree, resolve: ResolveClassName): MemberEntry[] {
  const parseType = (written: string | undefined): Member['type'] =>
    written ? parseTypeNames(written, resolve) : undefined;
  switch (node.kind) {
    case 'method': {
      const method = { ...readFunction(node, syntax, resolve), ...readModifiers(node) };
      const promoted = node.arguments.flatMap((parameter): MemberEntry[] => {
        if (!parameter.name || !(parameter.flags || parameter.flagsSet || parameter.readonly)) return [];
        return [['property', { name: parameter.name.name, type: parseType(readDeclaredType(parameter, syntax)) }]];
      });
      return [
        ['method', { ...method, abstract: !node.body || undefined, final: node.isFinal || undefined }],
        ...promoted,
      ];
    }
    case 'propertystatement': {
      const doc = getLeadingComments(syntax, node.start, node.properties[0]?.name.start);
      const type = parseType(
        findDocTags(doc, 'var').map(extractLeadingType)[0] ||
          readDeclaredType(node.properties[0] ?? { type: null }, syntax),
      );
      const common = { ...readModifiers(node), type, deprecated: parseDeprecatedTag(doc) };
      return node.properties.map(({ name }) => ['property', { name: name.name, ...common }]);
    }
    case 'classconstant': {
      const deprecated = readDeprecation(node, getDocComment(node, syntax));
      return node.constants.flatMap(({ name }): MemberEntry[] =>
        name ? [['constant', { name: name.name, deprecated }]] : [],
      );
    }
    case 'enumcase':
      return [
        [
          'constant',
          { name: node.name.name, type: ['static'], deprecated: readDeprecation(node, getDocComment(node, syntax)) },
        ],
      ];
    case 'traituse':
      // `use Greets { hello as protected greet; }` adds a method, or changes one's visibility.
      return (node.adaptations ?? []).flatMap((adaptation): MemberEntry[] => {
        if (adaptation.kind !== 'traitalias') return [];
        const alias = adaptation.as ?? adaptation.method;
        return [['method', { name: typeof alias === 'string' ? alias : alias.name }]];
      });
    default:
      return [];
  }
}

function readModifiers({ visibility, isStatic }: NodeOf<'method' | 'propertystatement'>): Partial<Member> {
  return {
    visibility: visibility === 'private' || visibility === 'protected' ? visibility : undefined,
    static: isStatic || undefined,
  };
}

function listImplicitEnumMembers({ kind, valueType }: ClassNode): MemberEntry[] {
  if (kind !== 'enum') return [];
  const commonMembers: MemberEntry[] = [
    ['method', { name: 'cases', type: ['static[]'] }],
    ['property', { name: 'name', type: [] }],
  ];
  const backedEnumMembers: MemberEntry[] = [
    ['method', { name: 'from', type: ['static'] }],
    ['method', { name: 'tryFrom', type: ['static'] }],
    ['property', { name: 'value', type: [] }],
  ];
  return valueType ? [...commonMembers, ...backedEnumMembers] : commonMembers;
}

/** Returns the members that the `@method` and `@property` tags in `doc` declare. */
function readDocumentedMembers(doc: string, resolve: ResolveClassName): MemberEntry[] {
  const methods = findDocTags(doc, 'method').flatMap((tag): MemberEntry[] => {
    const [, type, name] = /^(?:static\s+)?([^\s()]+)\s+(\w+)\s*\(/.exec(tag) ?? [];
    if (type && name)
      return [['method', { name, type: type === 'static' ? undefined : parseTypeNames(type, resolve) }]];
    // Take every word before a parenthesis: a return type may contain parentheses too, and an extra name is harmless.
    return (tag.match(/\w+(?=\s*(?:<[^<>()]*>)?\()/g) ?? tag.match(/\w+/g) ?? []).map((word) => [
      'method',
      { name: word },
    ]);
  });
  const properties = findDocTags(doc, 'property').flatMap((tag): MemberEntry[] => {
    const text = tag.replace(/^-\w+\s*/, '');
    const name = /\$(\w+)/.exec(text)?.[1];
    return name ? [['property', { name, type: parseTypeNames(extractLeadingType(text), resolve) }]] : [];
  });
  return [...methods, ...properties];
}

/** Returns the class behind a facade, from `getFacadeAccessor` or else from the conventional `@see` tag. */
function findFacadeTarget(body: readonly Node[], doc: string, resolve: ResolveClassName): string | undefined {
  const accessor = body.find((member) => member.kind === 'method' && member.name.name === 'getFacadeAccessor');
  if (accessor?.kind !== 'method') return undefined;
  const classNode = getClassReference(collectReturnValues(accessor)[0]);
  const written =
    classNode?.kind === 'name' ? classNode.name : findDocTags(doc, 'see').find((tag) => /^[\w\\]+$/.test(tag));
  return written && resolve(written);
}
