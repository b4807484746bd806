import { ts } from 'ts-morph';
import { t } from '../../../core/messages.js';
import { createUnchecked, type Unchecked } from '../../mention.js';
import type { Compilation } from '../compilation.js';

const UNKNOWN_TYPE_FLAGS = ts.TypeFlags.Any | ts.TypeFlags.Unknown;

/** The members of a compiler type, and whether that list can be trusted to be complete. */
export class TypeShape {
  /** One for each member of a union. */
  private readonly variants: ts.Type[];
  private readonly checker: ts.TypeChecker;

  constructor(
    readonly type: ts.Type,
    private readonly compilation: Compilation,
  ) {
    this.checker = compilation.checker;
    const nonNullableType = this.checker.getNonNullableType(type);
    this.variants = nonNullableType.isUnion() ? nonNullableType.types : [nonNullableType];
  }

  get isUnknown(): boolean {
    return (this.type.flags & UNKNOWN_TYPE_FLAGS) !== 0;
  }

  get isGeneric(): boolean {
    return this.parts.some(({ flags }) => flags & ts.TypeFlags.TypeParameter);
  }

  /** The name that the library gives the type, if it gives one. */
  get name(): string | undefined {
    const type = this.checker.getNonNullableType(this.type);
    // `Partial<Config>` is reported as `Config`.
    const wrapped = this.isDeclaredInLibrary(type.aliasSymbol) ? undefined : type.aliasTypeArguments?.[0];
    const structuredVariants = this.variants.filter((variant) => variant.flags & ts.TypeFlags.StructuredType);
    if (!type.aliasSymbol && structuredVariants.length === 1 && structuredVariants[0] !== type)
      return new TypeShape(structuredVariants[0]!, this.compilation).name;
    const librarySymbol = [type.aliasSymbol, type.getSymbol(), wrapped?.aliasSymbol, wrapped?.getSymbol()].find(
      (symbol) => this.isDeclaredInLibrary(symbol) && !/^(?:__|default$)/.test(symbol!.name),
    );
    return librarySymbol?.name;
  }

  /** The members that the library declares. */
  get members(): ts.Symbol[] {
    const properties = this.variants.flatMap((variant) => this.checker.getPropertiesOfType(variant));
    return properties.filter((member) => this.isDeclaredInLibrary(member));
  }

  /** The library's declarations of the type and its members. Empty for a type that is not the library's. */
  get declarations(): ts.Declaration[] {
    const symbols = [...this.parts.map((type) => type.getSymbol()), ...this.members];
    return symbols.flatMap((symbol) => symbol?.declarations ?? []).filter((node) => this.compilation.isInLibrary(node));
  }

  /** Returns the member `name` of each variant that has it. */
  findMembers(name: string): ts.Symbol[] {
    return this.variants.flatMap(
      (type) => this.checker.getPropertyOfType(this.checker.getApparentType(type), name) ?? [],
    );
  }

  isDeclaredInLibrary(symbol: ts.Symbol | undefined): boolean {
    return symbol?.declarations?.some((node) => this.compilation.isInLibrary(node)) ?? false;
  }

  /** The reason why the value may have members that the compiler does not list. */
  get doubt(): Unchecked | undefined {
    const objects = this.variants.filter(
      ({ flags }) => flags & (ts.TypeFlags.StructuredType | ts.TypeFlags.NonPrimitive),
    );
    if (objects.some((type) => this.acceptsAnyKey(type)))
      return createUnchecked('dynamic', t('its type takes any key'));
    const members = objects.flatMap((type) => this.checker.getPropertiesOfType(type));
    const isDeclaredByExample = ({ declarations = [], name }: ts.Symbol): boolean =>
      name !== 'prototype' &&
      declarations.every((node) => this.compilation.getUnit(node) && !ts.findAncestor(node, ts.isModuleDeclaration));
    if (members.some(isDeclaredByExample) || this.parts.some(({ flags }) => flags & ts.TypeFlags.Instantiable)) {
      return createUnchecked('example', t("its type is made from the example's own"));
    }
    const declaringNodes = [
      ...this.parts.flatMap((type) => type.getSymbol()?.declarations ?? []),
      ...members.flatMap(({ declarations = [] }) => declarations.map(({ parent }) => parent)),
    ];
    const base = [...new Set(declaringNodes)].flatMap((node) => this.findUnresolvedBases(node, new Set()))[0];
    return base === undefined
      ? undefined
      : createUnchecked('outside-code', t('its type extends {base}, which is not under --code', { base }));
  }

  /** The variants, with intersections flattened. */
  get parts(): ts.Type[] {
    return this.variants.flatMap((type) => (type.isIntersection() ? type.types : type));
  }

  private acceptsAnyKey(type: ts.Type): boolean {
    const isEmpty =
      type.getProperties().length + type.getCallSignatures().length + type.getConstructSignatures().length === 0;
    return (
      isEmpty || this.checker.getIndexInfosOfType(type).some(({ keyType }) => !(keyType.flags & ts.TypeFlags.Number))
    );
  }

  /**
   * Returns the base types of `node` that do not resolve. The compiler ignores them, so the type would appear complete.
   */
  private findUnresolvedBases(node: ts.Node, seen: Set<ts.Node>): string[] {
    if (seen.has(node) || !(ts.isClassLike(node) || ts.isInterfaceDeclaration(node))) return [];
    seen.add(node);
    const bases = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types ?? [];
    return bases.flatMap((base) => {
      const shape = new TypeShape(this.checker.getTypeAtLocation(base), this.compilation);
      const isUnresolved =
        shape.isUnknown ||
        (ts.isClassLike(node) && this.checker.getTypeAtLocation(base.expression).flags & UNKNOWN_TYPE_FLAGS);
      if (isUnresolved) return base.expression.getText();
      const declarations = shape.parts.flatMap((type) => type.getSymbol()?.declarations ?? []);
      return declarations.flatMap((declaration) => this.findUnresolvedBases(declaration, seen));
    });
  }
}
