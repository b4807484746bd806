// Types of the php-parser nodes that bxshef reads. The package's own typings cannot be narrowed by `kind`. Fields are
// optional because any child may be missing after a syntax error.

interface BaseNode {
  start: number;
  end: number;
  children: Node[];
}

interface AttributeFields {
  attrGroups?: NodeOf<'attrgroup'>[];
}

interface FunctionFields extends AttributeFields {
  arguments: NodeOf<'parameter'>[];
  type: Node | null;
  nullable: boolean;
  body: Node | null;
}

interface ClassFields extends AttributeFields {
  /** Null for an anonymous class. */
  name: Identifier | null;
  extends?: Node | Node[] | null;
  implements?: Node[] | null;
  body: Node[] | null;
  isAbstract?: boolean;
  isFinal?: boolean;
  valueType?: Node | null;
}

interface ModifierFields {
  visibility?: 'public' | 'protected' | 'private' | '' | null;
  isStatic?: boolean;
}

interface LookupFields {
  what?: Node;
  offset?: Node | false;
}

interface FieldsByKind {
  array: { items: Node[] };
  arrowfunc: FunctionFields;
  assign: { left: Node; right?: Node; operator: string };
  assignref: { left: Node; right?: Node };
  attrgroup: { attrs: NodeOf<'attribute'>[] };
  attribute: { name: string; args: (Node | undefined)[] };
  bin: { type: string; left?: Node; right?: Node };
  call: { what?: Node; arguments: (Node | undefined)[] };
  catch: { what: Node[]; variable: Node | null; body: Node | null };
  class: ClassFields;
  classconstant: ModifierFields & AttributeFields & { constants: NodeOf<'constant'>[] };
  clone: { what?: Node };
  closure: FunctionFields & { uses: NodeOf<'variable'>[] };
  constant: { name: Identifier | null };
  constantstatement: { constants: NodeOf<'constant'>[] };
  entry: { key: Node | null; value?: Node };
  enum: ClassFields;
  enumcase: AttributeFields & { name: Identifier };
  foreach: { source?: Node; key: Node | null; value?: Node; body: Node | null };
  function: FunctionFields & { name: Identifier };
  identifier: { name: string };
  if: { test?: Node; body: Node | null; alternate: Node | null };
  interface: ClassFields;
  match: { cond?: Node; arms: Node[] };
  matcharm: { conds: Node[] | null; body?: Node };
  method: FunctionFields & ModifierFields & { name: Identifier; isAbstract?: boolean; isFinal?: boolean };
  name: { name: string };
  namedargument: { name: string; value?: Node };
  namespace: { name: string | string[] | { name: string | string[] } };
  new: { what?: Node; arguments: (Node | undefined)[] };
  nullsafepropertylookup: LookupFields;
  offsetlookup: LookupFields;
  parameter: {
    name: Identifier | null;
    type: Node | null;
    nullable: boolean;
    value: Node | null;
    variadic: boolean;
    /** The visibility of a promoted property: 1 public, 2 protected, 4 private. */
    flags: number;
    flagsSet?: number;
    readonly: boolean;
  };
  property: { name: Identifier; type: Node | null };
  propertylookup: LookupFields;
  propertystatement: ModifierFields & { properties: NodeOf<'property'>[] };
  retif: { test?: Node; trueExpr: Node | null; falseExpr?: Node };
  return: { expr: Node | null };
  staticlookup: LookupFields;
  string: { value: string };
  trait: ClassFields;
  traitalias: { method: string | Identifier; as: Identifier | null };
  traituse: { traits: Node[]; adaptations: Node[] | null };
  try: { body: Node | null; catches: NodeOf<'catch'>[]; always: Node | null };
  usegroup: { name: string | null; type: 'function' | 'const' | null; items: NodeOf<'useitem'>[] };
  useitem: { name: string; alias: Identifier | null; type: 'function' | 'const' | null };
  variable: { name: string | Node; byref?: boolean };
}

/** Kinds of which only the kind and the children matter. */
type PlainKind =
  | 'block'
  | 'boolean'
  | 'case'
  | 'do'
  | 'empty'
  | 'encapsed'
  | 'expressionstatement'
  | 'for'
  | 'inline'
  | 'isset'
  | 'list'
  | 'nowdoc'
  | 'nullkeyword'
  | 'number'
  | 'parentreference'
  | 'program'
  | 'selfreference'
  | 'staticreference'
  | 'switch'
  | 'throw'
  | 'variadic'
  | 'variadicplaceholder'
  | 'while';

export type NodeKind = keyof FieldsByKind | PlainKind;
export type NodeOf<K extends NodeKind> = K extends NodeKind
  ? { kind: K } & BaseNode & (K extends keyof FieldsByKind ? FieldsByKind[K] : unknown)
  : never;
export type Node = NodeOf<NodeKind>;

interface Identifier extends BaseNode {
  kind: 'identifier';
  name: string;
}

export type ClassNode = NodeOf<'class' | 'interface' | 'trait' | 'enum'>;
export type FunctionNode = NodeOf<'function' | 'method' | 'closure' | 'arrowfunc'>;
export type LookupNode = NodeOf<'propertylookup' | 'nullsafepropertylookup' | 'staticlookup'>;

export function isClass(node: Node): node is ClassNode {
  const { kind } = node;
  return kind === 'class' || kind === 'interface' || kind === 'trait' || kind === 'enum';
}

export function isFunction(node: Node): node is FunctionNode {
  return node.kind === 'function' || node.kind === 'method' || node.kind === 'closure' || node.kind === 'arrowfunc';
}

export function isLookup(node: Node | undefined): node is LookupNode {
  return node?.kind === 'propertylookup' || node?.kind === 'nullsafepropertylookup' || node?.kind === 'staticlookup';
}

/** Returns the identifier after `->` or `::`, or undefined if the name is computed. */
export function getMemberIdentifier({ offset }: LookupNode): Identifier | undefined {
  return offset && offset.kind === 'identifier' ? offset : undefined;
}

export function getVariableName(node: Node | null | undefined | false): string | undefined {
  return node && node.kind === 'variable' && typeof node.name === 'string' ? node.name : undefined;
}

export function getStringValue(node: Node | undefined): string | undefined {
  return node?.kind === 'string' ? node.value : undefined;
}

/** Returns the node `A` if `node` is `A::class`. */
export function getClassReference(node: Node | null | undefined | false): Node | undefined {
  return node && node.kind === 'staticlookup' && getMemberIdentifier(node)?.name.toLowerCase() === 'class'
    ? node.what
    : undefined;
}

/** Returns the last segment of the callee's name in lower case: `b` for `$a->b()`, `A::b()` and `\b()`. */
export function getCalleeName({ what }: NodeOf<'call'>): string {
  const name = isLookup(what) ? getMemberIdentifier(what)?.name : what?.kind === 'name' ? what.name : undefined;
  return name?.slice(name.lastIndexOf('\\') + 1).toLowerCase() ?? '';
}
