import type { DeclarationNameResolver, Declarations } from '../declarations/declarations.js';
import type { ClassShape, Member } from '../declarations/shapes.js';
import { parseTypeNames } from '../declarations/type-names.js';
import { mayBeRelativeBitrixName, getNamespace, normalizePhpName, qualifyName, getShortName } from '../syntax/names.js';
import type { Node } from '../syntax/ast.js';
import type { ImportTable, NameContext } from '../syntax/imports.js';
import type { SyntaxTree } from '../syntax/parse.js';
import type { ClassHierarchy } from './hierarchy.js';
import { NON_OBJECT, allowSubclasses, createUnion, UNKNOWN, markUncertain, type ValueType } from './type.js';
import { VariableTypes, type SnippetVariables } from './variables.js';

/** Resolves written names to fully qualified ones: by PHP's rules in a file, more leniently in a skill. */
export interface NameResolver extends DeclarationNameResolver {
  /** `context` is absent for a name in text. An unresolved short name is returned with a `?` prefix. */
  resolve(written: string, context?: NameContext): string;
  /** Returns the classes that `shortName` probably means if nothing binds it. */
  guessClasses?(shortName: string): string[];
  /** Returns the function that another snippet imports as `shortName`. */
  findImportedFunction?(shortName: string): string | undefined;
}

/** A parsed file, snippet or inline code span. */
export interface ParsedCode {
  syntax: SyntaxTree;
  imports: ImportTable;
  declarations: Declarations;
}

/** The type information at the current node. Checks query it, and `TypeFlowWalker` updates it. */
export class Scope {
  variables = new VariableTypes();
  /** The enclosing class; `unknown` in a method whose class is omitted. */
  owner: ClassShape | 'unknown' | undefined;
  /** True if the current statement only names its callee, like a line in a list of methods. */
  isSketch = false;
  /** Methods whose existence the code tests before calling them. */
  readonly optionalMethods = new Set<string>();
  /**
   * The source text of expressions whose runtime type may differ from the declared one, after a type test or an
   * assignment.
   */
  readonly refinedExpressions = new Set<string>();
  private readonly types = new Map<Node, ValueType>();

  constructor(
    readonly code: ParsedCode,
    readonly hierarchy: ClassHierarchy,
    readonly nameResolver: NameResolver,
    readonly snippetVariables?: SnippetVariables,
  ) {}

  /** Returns the type of an already visited expression, or `UNKNOWN`. */
  getType(node: Node | null | undefined | false): ValueType {
    return (node && this.types.get(node)) || UNKNOWN;
  }

  setType(node: Node, type: ValueType): void {
    const isRefined =
      this.refinedExpressions.size > 0 &&
      type.classes &&
      !type.exact &&
      this.refinedExpressions.has(this.getText(node));
    this.types.set(node, isRefined ? UNKNOWN : type);
  }

  getText({ start, end }: { start: number; end: number }): string {
    return this.code.syntax.source.slice(start, end);
  }

  /** Returns the class that `node` denotes before `::` or after `new`. `node` may be a variable. */
  resolveClassNode(node: Node | undefined): ValueType {
    const ownerType: ValueType = typeof this.owner === 'object' ? { classes: [this.owner], exact: false } : UNKNOWN;
    if (node?.kind === 'name') return this.resolveClass(node.name, node.start);
    if (node?.kind === 'selfreference' || node?.kind === 'staticreference') return ownerType;
    if (node?.kind !== 'parentreference') return this.getType(node);
    const parent = ownerType.classes?.[0]?.parent;
    return parent ? this.hierarchy.getClassType(parent) : UNKNOWN;
  }

  resolveClass(written: string, offset: number): ValueType {
    return resolveWrittenClass(written, this.nameResolver, this.hierarchy, this.code.imports.getContext(offset));
  }

  /** Guesses that `$commandBus` is a `CommandBus`. A single-word name is too ambiguous. */
  guessTypeFromVariableName(variable: string): ValueType | undefined {
    const shortName = variable.replace(/^./, (first) => first.toUpperCase());
    if (!this.hierarchy.local.isAbridged || !/^[a-z]+[A-Z]/.test(variable)) return undefined;
    const type = this.resolveClass(shortName, 0);
    return type.classes?.every(({ origin }) => origin === 'library')
      ? markUncertain(allowSubclasses(type), 'guessed')
      : undefined;
  }

  /** Resolves a type that is written in a parameter list or a `@var` tag. */
  resolveDeclaredType(written: string | undefined, offset: number): ValueType {
    const resolveTypeName = (name: string): ValueType => {
      if (name.endsWith('[]')) return { ...NON_OBJECT, items: resolveTypeName(name.slice(0, -2)) };
      if (name === 'static' || name === 'self')
        return typeof this.owner === 'object' ? { classes: [this.owner], exact: false } : UNKNOWN;
      return name === 'mixed' ? UNKNOWN : allowSubclasses(this.resolveClass(name, offset));
    };
    const names = written ? parseTypeNames(written, (name) => name) : undefined;
    return names ? createUnion(names.map(resolveTypeName)) : UNKNOWN;
  }

  /** Returns the full name of the function called as `written`, and its declaration if the code has one. */
  resolveFunction(written: string, offset: number): { name: string; declared?: Member; isLocal?: boolean } {
    const context = this.code.imports.getContext(offset);
    const imported =
      context.aliases.get(`${written.toLowerCase()}()`) ?? this.nameResolver.findImportedFunction?.(written);
    const names = written.includes('\\')
      ? [this.nameResolver.resolve(written, context).replace('?', '')]
      : imported
        ? [imported]
        : [qualifyName(context.namespace, written), written];
    for (const name of names) {
      const matchesName = (other: Member): boolean => other.name.toLowerCase() === name.toLowerCase();
      const localFunction = this.hierarchy.local.functions.find(matchesName);
      const declared = localFunction ?? this.hierarchy.library.listFunctions(getNamespace(name)).find(matchesName);
      if (declared) return { name: declared.name, declared, isLocal: localFunction !== undefined };
    }
    return { name: names.at(-1)! };
  }
}

/** Returns the type of the class that `written` denotes. `context` is absent for a name in text. */
export function resolveWrittenClass(
  written: string,
  nameResolver: NameResolver,
  hierarchy: ClassHierarchy,
  context?: NameContext,
): ValueType {
  const name = nameResolver.resolve(written, context);
  const guesses =
    name.startsWith('?') && hierarchy.local.isAboutLibrary ? (nameResolver.guessClasses?.(written) ?? []) : [];
  const names = guesses.length > 0 ? guesses : [name];
  const type = createUnion(names.map((candidate) => hierarchy.getClassType(candidate)));
  if (!hierarchy.local.isAbridged) return type;
  const { library } = hierarchy;
  // An outdated import is reported separately, and its short name still identifies the class.
  const [relocatedClass, ...otherCandidates] =
    !type.classes && library.getOwnedDepth(name) > 0 ? library.findClassesNamed(getShortName(name)) : [];
  if (relocatedClass && otherCandidates.length === 0)
    return markUncertain(hierarchy.getClassType(relocatedClass), 'guessed');
  if (!type.classes || context?.resolveExplicit(written)) return type;

  const sameNameClasses = written.includes('\\')
    ? []
    : library.findClassesNamed(getShortName(written)).filter((other) => !names.includes(other));
  const isGuessed =
    guesses.length > 0 ||
    (name !== normalizePhpName(written) && mayBeRelativeBitrixName(written) && !name.startsWith('Bitrix\\'));
  const namesakes = sameNameClasses.flatMap((other) => library.getShapes(other));
  return markUncertain({ ...type, namesakes }, isGuessed ? 'guessed' : undefined);
}
