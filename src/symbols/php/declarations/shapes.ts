// PHP declarations as plain data. Names are fully qualified, without a leading backslash.

/**
 * The possible classes of a value: a name, `static`, `self`, or `$0` for the class that the first argument names. The
 * suffix `[]` denotes a list. Scalars are omitted, and a type that accepts any object is represented by undefined.
 */
export type TypeNames = string[];

export interface PhpParameter {
  /** Without the `$`. */
  name: string;
  /** The type as written in the source. */
  type?: string;
  default?: string;
  variadic?: boolean;
}

/** A method, constant, property or function. The `name` of a function is fully qualified. */
export interface Member {
  name: string;
  /** Absent for public. */
  visibility?: 'protected' | 'private';
  static?: boolean;
  abstract?: boolean;
  final?: boolean;
  /** The type of its value, or its return type. */
  type?: TypeNames;
  /** The text of its `@deprecated` tag, which may be empty. */
  deprecated?: string;
  /** Absent where only a method's name is known, as from a `@method` tag. */
  parameters?: PhpParameter[];
  /** The return type as written. */
  returns?: string;
  /** True if the method forwards all its arguments to `new static`. */
  constructs?: boolean;
}

export type MemberKind = 'method' | 'constant' | 'property';

export interface ClassShape {
  /** Empty for an anonymous class. */
  name: string;
  /** `local` is the checked text; `recalled` is a built-in stub of a well-known class outside the library. */
  origin: 'library' | 'local' | 'recalled';
  kind: 'class' | 'interface' | 'trait' | 'enum';
  abstract?: boolean;
  final?: boolean;
  deprecated?: string;
  parent?: string;
  interfaces: string[];
  traits: string[];
  /** The classes in its `@mixin` tags, whose methods it exposes. */
  mixins: string[];
  /** The class that a Laravel facade forwards to. */
  facadeOf?: string;
  /** Keyed by `getMemberKey`. */
  members: Map<string, Member>;
  /**
   * True if `members` may be incomplete: the class did not parse fully, or depends on a base class that it does not
   * name.
   */
  open?: boolean;
  /**
   * True if the class looks methods up at run time, so a subclass's method may be called without any reference to it.
   */
  callsByName?: boolean;
}

/**
 * Returns the key of a member in `ClassShape.members`. In PHP each kind has its own name space, and only methods are
 * case-insensitive.
 */
export function getMemberKey(kind: MemberKind, name: string): string {
  return kind === 'method' ? `${name.toLowerCase()}()` : kind === 'property' ? `$${name}` : name;
}

export function listMembers({ members }: ClassShape, kind: MemberKind): Member[] {
  return [...members].filter(([key, { name }]) => key === getMemberKey(kind, name)).map(([, member]) => member);
}

export function getMethod({ members }: ClassShape, name: string): Member | undefined {
  return members.get(getMemberKey('method', name));
}

/** Creates a shape with no members and no supertypes. */
export function createEmptyShape(name: string, origin: ClassShape['origin'], kind: ClassShape['kind']): ClassShape {
  return { name, origin, kind, interfaces: [], traits: [], mixins: [], members: new Map() };
}

/** Formats `method` as a PHP declaration. Returns undefined if its parameters are unknown. */
export function formatSignature(method: Member): string | undefined {
  const parameters = method.parameters?.map(({ type, variadic, name, default: value }) =>
    [type, `${variadic ? '...' : ''}$${name}`, value && `= ${value}`].filter(Boolean).join(' '),
  );
  if (!parameters) return undefined;
  const modifiers = [method.abstract && 'abstract', method.visibility ?? 'public', method.static && 'static'];
  const head = `${modifiers.filter(Boolean).join(' ')} function ${method.name}(${parameters.join(', ')})`;
  return method.returns ? `${head}: ${method.returns}` : head;
}
