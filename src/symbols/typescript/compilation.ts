import path from 'node:path';
import { ts } from 'ts-morph';
import { createProject } from './project.js';
import type { ModuleResolver } from './resolver.js';
import type { CompilationUnit } from './units.js';

const COMPILER_OPTIONS: ts.CompilerOptions = {
  strict: true,
  allowJs: true,
  allowImportingTsExtensions: true,
  noEmit: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  types: [],
};
const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;

interface MemberIndex {
  owners: Map<string, ts.Node[]>;
  accessedNames: Set<string>;
  types: Map<string, ts.Node[]>;
}

/**
 * One TypeScript program of the examples and the library. Anything unresolved has the type `any`, and causes no
 * finding.
 */
export class Compilation {
  readonly checker: ts.TypeChecker;
  private readonly program: ts.Program;
  private readonly unitByPath: Map<string, CompilationUnit>;
  private members?: MemberIndex;

  constructor(
    units: CompilationUnit[],
    private readonly resolver: ModuleResolver,
  ) {
    this.unitByPath = new Map(units.map((unit) => [toCompilerPath(unit.path), unit]));
    const project = createProject({
      compilerOptions: COMPILER_OPTIONS,
      resolutionHost: () => ({
        resolveModuleNames: (names, importer) => names.map((name) => this.resolve(name, importer)),
      }),
    });
    for (const unit of units) project.createSourceFile(unit.path, unit.text, { overwrite: true });
    this.program = project.getProgram().compilerObject;
    this.checker = this.program.getTypeChecker();
  }

  getSourceFile(unit: CompilationUnit): ts.SourceFile {
    return this.program.getSourceFile(toCompilerPath(unit.path))!;
  }

  getUnit(node: ts.Node): CompilationUnit | undefined {
    return this.unitByPath.get(node.getSourceFile().fileName);
  }

  /** Whether `node` is in the library, and not in an example, the standard library or a dependency. */
  isInLibrary(node: ts.Node): boolean {
    return !this.getUnit(node) && !this.isDependency(node.getSourceFile());
  }

  /** Returns the classes, interfaces and objects, in the library or the examples, that declare the member `name`. */
  findMemberOwners(name: string): ts.Node[] {
    return (this.members ??= this.indexMembers()).owners.get(name) ?? [];
  }

  /** Whether the library accesses the property `name` on any value. */
  isReadInLibrary(name: string): boolean {
    return (this.members ??= this.indexMembers()).accessedNames.has(name);
  }

  /** Returns the library's classes, interfaces and type aliases called `name`. */
  findTypesNamed(name: string): ts.Node[] {
    return (this.members ??= this.indexMembers()).types.get(name) ?? [];
  }

  private indexMembers(): MemberIndex {
    const index: MemberIndex = { owners: new Map(), accessedNames: new Set(), types: new Map() };
    for (const source of this.program.getSourceFiles().filter((sourceFile) => !this.isDependency(sourceFile))) {
      const isLibrary = !this.getUnit(source);
      const visitNode = (node: ts.Node): void => {
        const member = getDeclaredMember(node);
        if (member) index.owners.getOrInsertComputed(member.name, () => []).push(member.owner);
        if (isLibrary && ts.isPropertyAccessExpression(node)) index.accessedNames.add(node.name.text);
        const isType =
          ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
        if (isLibrary && isType && node.name) index.types.getOrInsertComputed(node.name.text, () => []).push(node);
        ts.forEachChild(node, visitNode);
      };
      visitNode(source);
    }
    return index;
  }

  private isDependency({ fileName }: ts.SourceFile): boolean {
    return this.resolver.isDependency(fileName);
  }

  private resolve(specifier: string, importer: string): ts.ResolvedModuleFull | undefined {
    const file = this.findUnitPath(specifier, importer) ?? this.resolver.resolveFiles(specifier, importer)[0];
    return file ? { resolvedFileName: toCompilerPath(file), extension: EXTENSION.exec(file)![0] } : undefined;
  }

  private findUnitPath(specifier: string, importer: string): string | undefined {
    if (!specifier.startsWith('.') && !path.isAbsolute(specifier)) return undefined;
    const stem = toCompilerPath(path.resolve(path.dirname(importer), specifier)).replace(EXTENSION, '');
    const candidates = [stem, `${stem}/index`].flatMap((basePath) =>
      ['.ts', '.tsx', '.js', '.jsx'].map((extension) => basePath + extension),
    );
    return candidates.find((file) => this.unitByPath.has(file));
  }
}

/**
 * Returns the name and owner of the member that `node` declares. In JavaScript, an assignment also declares a member.
 */
function getDeclaredMember(node: ts.Node): { name: string; owner: ts.Node } | undefined {
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
    const isDeclaring = ts.isPropertyAccessExpression(node.left) && /jsx?$/.test(node.getSourceFile().fileName);
    return isDeclaring ? { name: node.left.name.text, owner: node } : undefined;
  }
  if (ts.isParameterPropertyDeclaration(node, node.parent))
    return { name: node.name.getText(), owner: node.parent.parent };
  const name = (ts.isClassElement(node) || ts.isTypeElement(node)) && node.name;
  return name && 'text' in name ? { name: name.text, owner: node.parent } : undefined;
}

/** Converts separators to `/`, which the compiler uses on every platform. */
function toCompilerPath(file: string): string {
  return file.split(path.sep).join('/');
}
