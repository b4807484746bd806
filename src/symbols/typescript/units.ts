// Examples depend on each other, redeclare names and omit code. This module converts each to one or more modules for
// the compiler, with the implied imports added and all offsets preserved.
import path from 'node:path';
import { ts } from 'ts-morph';
import type { Span } from '../../skills/types.js';
import { listBoundNames, isExported } from './exports.js';
import type { Script } from './scripts.js';

const ELLIPSIS = /(?:\.{3}|…)(?:[ \t]*,)?(?=[ \t]*(?:[)}\]>;\r\n]|\/[/*>]|$))/g;
const COMMON_JS = /=\s*require\(/;
const TYPE_SYNTAX = /^(?:export )?(?:import|interface|type|declare) /m;

/** A module for the compiler. */
export interface CompilationUnit {
  script: Script<unknown>;
  path: string;
  /** The unit's offset in the script. */
  start: number;
  /** The unit's part of the script, followed by generated imports of the names that it takes from other examples. */
  text: string;
  /** The offset in `text` where the generated imports start. */
  ownLength: number;
  /** The statements that have syntax errors or come from prose, so that their AST is unreliable. */
  unreliableSpans: Span[];
  /** Whether it has more than imports. */
  hasStatements: boolean;
}

interface ScriptPart {
  start: number;
  end: number;
  statements: ts.Statement[];
}

interface ParsedScript {
  script: Script<unknown>;
  source: ts.SourceFile;
}

/** Converts `groups`, the scripts of each skill, to units. `pathPrefix` starts the virtual file paths of examples. */
export function buildUnits(groups: Script<unknown>[][], pathPrefix: string): CompilationUnit[] {
  const skills = groups.map((scripts) => scripts.map((script) => ({ script, source: parseScript(script) })));
  const sharedImportLines = collectSharedImports(skills.flat());
  return skills.flatMap((parsedScripts, index) =>
    buildSkillUnits(parsedScripts, sharedImportLines, `${pathPrefix}-${index}`),
  );
}

/**
 * Returns the imports of names that have one meaning in all skills. A single word such as `chat` is excluded: it may be
 * the reader's variable.
 */
function collectSharedImports(parsedScripts: ParsedScript[]): [name: string, line: string][] {
  const lines = collectImportLines(parsedScripts);
  const lastLineByName = new Map(lines);
  const ambiguous = new Set([
    ...lines.filter(([name, line]) => lastLineByName.get(name) !== line).map(([name]) => name),
    ...parsedScripts.flatMap(({ source }) => source.statements.flatMap(listDeclaredNames)),
  ]);
  return [...lastLineByName].filter(([name]) => /[a-z][A-Z]/.test(name) && !ambiguous.has(name));
}

function collectImportLines(parsedScripts: ParsedScript[]): [name: string, line: string][] {
  return parsedScripts.flatMap(({ source }) => source.statements.flatMap(buildImportLines));
}

function buildSkillUnits(
  parsedScripts: ParsedScript[],
  sharedImportLines: [name: string, line: string][],
  pathPrefix: string,
): CompilationUnit[] {
  // Maps each name to its import statement. An example may rely on an import that appears later in the skill.
  const imports = new Map([...sharedImportLines, ...collectImportLines(parsedScripts).reverse()]);
  // Per document: the import statement for each name that an example declares, and the names whose latest binding is
  // such a declaration.
  const declarationImports = new Map<string, string>();
  const locallyBoundNames = new Set<string>();
  // An example's exports are also visible in the skill's other documents.
  const exportImports = new Map<string, string>();

  return parsedScripts.flatMap(({ script, source }, index) => {
    if (script.path) return { ...createUnit(script, source, toSinglePart(source)), path: path.resolve(script.path) };
    if (script.origin !== parsedScripts[index - 1]?.script.origin)
      for (const collection of [declarationImports, locallyBoundNames]) collection.clear();
    return splitAtRedeclarations(source).map((part) => {
      const unit = createUnit(script, source, part);
      const file = `${pathPrefix}-${index}-${part.start}${path.extname(source.fileName)}`;
      const ownImports = part.statements.flatMap(buildImportLines);
      const ownNames = part.statements.flatMap(listDeclaredNames);
      const unitNames = new Set([...ownNames, ...ownImports.map(([name]) => name)]);
      const freeNames = [...new Set(unit.text.match(/(?<![\w$.])[\w$]+/g))].filter((name) => !unitNames.has(name));
      for (const { local } of part.statements.filter(isLocalImport).flatMap(listImportedNames))
        locallyBoundNames.add(local);
      const implicitImports = freeNames.flatMap(
        (name) =>
          (locallyBoundNames.has(name) ? declarationImports : imports).get(name) ?? exportImports.get(name) ?? [],
      );

      for (const [name, line] of ownImports) imports.set(name, line);
      for (const [name] of ownImports) locallyBoundNames.delete(name);
      for (const name of ownNames) locallyBoundNames.add(name);
      for (const name of ownNames)
        declarationImports.set(name, `import { $${name} as ${name} } from ${JSON.stringify(file)};`);
      for (const name of part.statements.filter(isExported).flatMap(listDeclaredNames))
        exportImports.set(name, declarationImports.get(name)!);
      const exportList = ownNames.map((name) => `${name} as $${name}`).join(', ');
      return { ...unit, path: file, text: `${unit.text}\n;${implicitImports.join('')}export { ${exportList} };` };
    });
  });
}

/**
 * Parses a script. In TSX a cast `<T>x` consumes the rest, and in TS markup is an error, so an example uses the mode
 * with fewer errors.
 */
function parseScript({ code, path: file }: Script<unknown>): ts.SourceFile {
  const text = file ? code : code.replace(ELLIPSIS, (dots) => ' '.repeat(dots.length));
  const parseAs = (name: string): ts.SourceFile => ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true);
  // The compiler follows `require` only in JavaScript.
  const plainSource = parseAs(file ?? (COMMON_JS.test(text) && !TYPE_SYNTAX.test(text) ? 'example.js' : 'example.ts'));
  if (file || getParseErrors(plainSource).length === 0) return plainSource;
  const jsxSource = parseAs('example.tsx');
  return getParseErrors(jsxSource).length < getParseErrors(plainSource).length ? jsxSource : plainSource;
}

function getParseErrors(source: ts.SourceFile): ts.DiagnosticWithLocation[] {
  return (source as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

function toSinglePart(source: ts.SourceFile): ScriptPart {
  return { start: 0, end: source.text.length, statements: [...source.statements] };
}

/** Splits `source` at each redeclaration of a name, which starts a second version of the code or another file. */
function splitAtRedeclarations(source: ts.SourceFile): ScriptPart[] {
  const parts: ScriptPart[] = [{ ...toSinglePart(source), statements: [] }];
  let usedNames = new Set<string>();
  for (const statement of source.statements) {
    const names = [...listDeclaredNames(statement), ...listImportedNames(statement).map(({ local }) => local)];
    if (names.some((name) => usedNames.has(name))) {
      parts.at(-1)!.end = statement.pos;
      parts.push({ start: statement.pos, end: source.text.length, statements: [] });
      usedNames = new Set();
    }
    for (const name of names) usedNames.add(name);
    parts.at(-1)!.statements.push(statement);
  }
  return parts;
}

function createUnit(
  script: Script<unknown>,
  source: ts.SourceFile,
  { start, end, statements }: ScriptPart,
): Omit<CompilationUnit, 'path'> {
  let text = source.text.slice(start, end);
  // Blank the imports from the reader's own files: other examples declare those names.
  for (const statement of script.path ? [] : statements.filter(isLocalImport)) {
    const importOffset = statement.getStart() - start;
    text = text.slice(0, importOffset) + ';'.padEnd(statement.getWidth()) + text.slice(statement.end - start);
  }
  const unreliableSpans = statements
    .filter(
      ({ pos, end }) =>
        script.isInProse || getParseErrors(source).some((error) => pos <= error.start && error.start <= end),
    )
    .map((statement) => ({ start: statement.pos - start, end: statement.end - start }));
  const hasStatements = statements.some((statement) => !ts.isImportDeclaration(statement));
  return { script, start, text, ownLength: text.length, unreliableSpans, hasStatements };
}

function isLocalImport(statement: ts.Statement): boolean {
  return ts.isImportDeclaration(statement) && /^['"](?:\.|[@~#]\/)/.test(statement.moduleSpecifier.getText());
}

function buildImportLines(statement: ts.Statement): [name: string, line: string][] {
  if (!ts.isImportDeclaration(statement) || isLocalImport(statement)) return [];
  if (!ts.isStringLiteral(statement.moduleSpecifier)) return [];
  const quotedSpecifier = JSON.stringify(statement.moduleSpecifier.text);
  return listImportedNames(statement).map(({ local, clause }) => [local, `import ${clause} from ${quotedSpecifier};`]);
}

function listImportedNames(statement: ts.Statement): { local: string; clause: string }[] {
  const { name, namedBindings } = (ts.isImportDeclaration(statement) && statement.importClause) || {};
  const names = name ? [{ local: name.text, clause: name.text }] : [];
  if (!namedBindings) return names;
  if (ts.isNamespaceImport(namedBindings)) {
    return [...names, { local: namedBindings.name.text, clause: namedBindings.getText() }];
  }
  return [
    ...names,
    ...namedBindings.elements.map((element) => ({ local: element.name.text, clause: `{ ${element.getText()} }` })),
  ];
}

function listDeclaredNames(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap(({ name }) => listBoundNames(name)).filter(Boolean);
  }
  const { name } = statement as ts.DeclarationStatement;
  return name && ts.isIdentifier(name) && name.text !== '' && name.text !== 'global' ? [name.text] : [];
}
