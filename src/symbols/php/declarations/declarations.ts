import { normalizePhpName, qualifyName } from '../syntax/names.js';
import { getCalleeName, getClassReference, isClass, getStringValue, type ClassNode, type Node } from '../syntax/ast.js';
import { ImportTable, type NameContext } from '../syntax/imports.js';
import { parsePhp, type SyntaxTree } from '../syntax/parse.js';
import { readClass } from './read-class.js';
import { readFunction } from './read-function.js';
import { getMemberKey, type ClassShape, type Member } from './shapes.js';
import { stripFunctionBodies } from './strip-bodies.js';

/** What a file or a snippet declares. */
export interface Declarations {
  classes: Map<ClassNode, ClassShape>;
  functions: Member[];
  constants: string[];
  /** The names of methods that it adds to a class at run time with Laravel's `macro()`. */
  macros: string[];
  /** Maps each `class_alias` name to its target, or to undefined if the target is not a literal. */
  aliases: Map<string, string | undefined>;
}

/** Resolves names in declarations. A snippet may omit its imports, so its resolver is more lenient than PHP. */
export interface DeclarationNameResolver {
  resolve(written: string, context: NameContext): string;
  /** Returns the fully qualified name of the class that is declared as `shortName`. */
  qualifyDeclaredClass(shortName: string, context: NameContext): string;
}

export const STRICT_NAME_RESOLVER: DeclarationNameResolver = {
  resolve: (written, context) => context.resolve(written),
  qualifyDeclaredClass: (shortName, { namespace }) => qualifyName(namespace, shortName),
};

const CALL_BY_NAME =
  /method_exists|call_user_func|Reflection|get_class_methods|\[\$this,|(?:\$this->|static::)(?:\{|\$\w+\()/;

export function readDeclarations(
  syntax: SyntaxTree,
  imports: ImportTable,
  origin: ClassShape['origin'],
  nameResolver: DeclarationNameResolver = STRICT_NAME_RESOLVER,
): Declarations {
  const declarations: Declarations = {
    classes: new Map(),
    functions: [],
    constants: [],
    macros: [],
    aliases: new Map(),
  };
  for (const node of syntax.nodes) {
    if (!isClass(node) && node.kind !== 'function' && node.kind !== 'constantstatement' && node.kind !== 'call')
      continue;
    const context = imports.getContext(node === syntax.looseMembers ? Infinity : node.start);
    const resolveName = (written: string): string => nameResolver.resolve(written, context);
    if (isClass(node)) {
      const name = node.name ? nameResolver.qualifyDeclaredClass(node.name.name, context) : '';
      declarations.classes.set(node, readClass(node, { name, origin }, syntax, resolveName));
    } else if (node.kind === 'function') {
      const member = readFunction(node, syntax, resolveName);
      declarations.functions.push({ ...member, name: qualifyName(context.namespace, member.name) });
    } else if (node.kind === 'constantstatement') {
      for (const { name } of node.constants)
        if (name) declarations.constants.push(qualifyName(context.namespace, name.name));
    } else if (getCalleeName(node) === 'macro') {
      declarations.macros.push(getStringValue(node.arguments[0]) ?? '');
    } else if (/^(?:define|class_alias)$/.test(getCalleeName(node))) {
      const [first, second] = node.arguments.map((argument) => evaluateNameLiteral(argument, context, syntax));
      if (getCalleeName(node) === 'define' && first) declarations.constants.push(first);
      if (getCalleeName(node) === 'class_alias' && second) declarations.aliases.set(second, first);
    }
  }
  return declarations;
}

/**
 * Returns the declarations in the library source `text`. Function bodies are mostly searched by pattern instead of
 * parsed.
 */
export function readLibraryFile(text: string): Omit<Declarations, 'classes'> & { classes: ClassShape[] } {
  const syntax = parsePhp(stripFunctionBodies(text));
  const declarations = readDeclarations(syntax, new ImportTable(syntax), 'library');
  const classes = [...declarations.classes.values()].filter(({ name }) => name !== '');
  const assignedProperties = text.match(/(?<=\$this->)\w+(?=(?:\[[^\]\n]*\])*\s*=[^=])/g) ?? [];
  for (const shape of classes) {
    shape.callsByName = CALL_BY_NAME.test(text) || undefined;
    // Older code creates properties by assigning to them.
    for (const name of assignedProperties) {
      if (!shape.members.has(getMemberKey('property', name)))
        shape.members.set(getMemberKey('property', name), { name });
    }
  }
  return { ...declarations, classes };
}

/** Returns the name that `node` evaluates to if it is `'A\B'`, `B::class` or `__NAMESPACE__ . '\B'`. */
function evaluateNameLiteral(node: Node | undefined, context: NameContext, { source }: SyntaxTree): string | undefined {
  const classNode = getClassReference(node);
  if (classNode?.kind === 'name') return context.resolve(classNode.name);
  // Use the source text: in double quotes the parser would read the `\n` of `A\name` as an escape.
  const getLiteralText = (literal: Node): string => source.slice(literal.start + 1, literal.end - 1);
  if (node?.kind === 'string') return normalizePhpName(getLiteralText(node));
  const isRelative =
    node?.kind === 'bin' && source.startsWith('__NAMESPACE__', node.start) && getStringValue(node.right);
  return isRelative ? normalizePhpName(context.namespace + getLiteralText(node.right!)) : undefined;
}
