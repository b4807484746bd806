import path from 'node:path';
import { Node, ts, type SourceFile } from 'ts-morph';
import { t } from '../../core/messages.js';
import { createUnreadableSourceError } from '../source-tree.js';
import { createProject } from './project.js';
import type { ModuleResolver } from './resolver.js';

export interface ModuleExports {
  names: Set<string>;
  /** The reason why `names` may be incomplete. */
  doubt?: string;
}

/** Reads what modules export from their syntax alone, so that it needs no build and no installed dependencies. */
export class ExportReader {
  private readonly project = createProject({
    skipLoadingLibFiles: true,
    compilerOptions: { allowJs: true, noResolve: true },
  });
  private readonly byEntry = new Map<string, ModuleExports>();

  constructor(private readonly resolver: ModuleResolver) {}

  /** Returns the names that any of an entry point's `files` exports, following `export *`. */
  readExports(files: readonly string[]): ModuleExports {
    return this.byEntry.getOrInsertComputed(files.join('\n'), () => {
      const exports: ModuleExports = { names: new Set() };
      const reachedFiles = new Set(files);
      for (const file of reachedFiles) {
        const source = this.parse(file);
        // `export *` re-exports everything except the default.
        for (const name of listOwnExports(source))
          if (name !== 'default' || files.includes(file)) exports.names.add(name);
        if (!isEsModule(source)) exports.doubt ??= t('{file} is not an ES module', { file: path.basename(file) });
        for (const declaration of source.getExportDeclarations()) {
          const specifier = declaration.getModuleSpecifierValue();
          if (specifier === undefined || declaration.compilerNode.exportClause) continue;
          const targets = this.resolver.resolveFiles(specifier, file);
          if (targets.length === 0)
            exports.doubt ??= t('it re-exports all of {specifier}, which is outside the code', { specifier });
          for (const target of targets) reachedFiles.add(target);
        }
      }
      return exports;
    });
  }

  private parse(file: string): SourceFile {
    try {
      return this.project.addSourceFileAtPath(file);
    } catch (error) {
      throw createUnreadableSourceError(file, error);
    }
  }
}

function isEsModule(source: SourceFile): boolean {
  if (source.getExportAssignments().some((assignment) => assignment.isExportEquals())) return false;
  const hasExports = source.getStatements().some((statement) => /^export\b/.test(statement.getText()));
  return hasExports || (ts.isExternalModule(source.compilerNode) && !/\bexports\b/.test(source.getFullText()));
}

function listOwnExports(source: SourceFile): string[] {
  const { statements, isDeclarationFile } = source.compilerNode;
  // A declaration file with no export list exports all that it declares.
  const exportsAll =
    isDeclarationFile && !statements.some((node) => ts.isExportDeclaration(node) || ts.isExportAssignment(node));
  const names = statements.flatMap((statement) => listStatementExports(statement, exportsAll));
  return isEsModule(source) ? names : [...names, ...listCommonJsExports(source)];
}

function listStatementExports(statement: ts.Statement, exportsAll: boolean): string[] {
  if (ts.isExportAssignment(statement)) return ['default'];
  if (ts.isExportDeclaration(statement)) {
    const clause = statement.exportClause;
    if (!clause) return [];
    return ts.isNamedExports(clause) ? clause.elements.map(({ name }) => name.text) : [clause.name.text];
  }
  const modifiers = (ts.canHaveModifiers(statement) ? ts.getModifiers(statement) : undefined)?.map(({ kind }) => kind);
  if (!exportsAll && !modifiers?.includes(ts.SyntaxKind.ExportKeyword)) return [];
  if (modifiers?.includes(ts.SyntaxKind.DefaultKeyword)) return ['default'];
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.flatMap(({ name }) => listBoundNames(name));
  const { name } = statement as ts.DeclarationStatement;
  return name ? [name.text] : [];
}

export function isExported(declaration: ts.Node): boolean {
  return (ts.getCombinedModifierFlags(declaration as ts.Declaration) & ts.ModifierFlags.Export) !== 0;
}

export function listBoundNames(binding: ts.BindingName): string[] {
  if (ts.isIdentifier(binding)) return [binding.text];
  return binding.elements.flatMap((element) => (ts.isBindingElement(element) ? listBoundNames(element.name) : []));
}

/** Returns the names that are statically assigned to `exports` or `module.exports`. Others may be added at run time. */
function listCommonJsExports(source: SourceFile): string[] {
  return source.getDescendantsOfKind(ts.SyntaxKind.BinaryExpression).flatMap((assignment) => {
    const target = assignment.getLeft().getText();
    const value = assignment.getRight();
    if (target !== 'module.exports') return /^(?:module\.)?exports\.([\w$]+)$/.exec(target)?.[1] ?? [];
    if (!Node.isObjectLiteralExpression(value)) return [];
    return value.getProperties().flatMap((property) => (Node.isSpreadAssignment(property) ? [] : property.getName()));
  });
}
