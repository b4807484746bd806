import path from 'node:path';
import { ts } from 'ts-morph';
import { isPathInside } from '../../core/paths.js';
import { collectJsonStrings } from '../../core/records.js';
import { findNearestInRepository } from '../manifests.js';
import { resolveEntryFiles, resolveModuleFile, splitSpecifier, type NpmPackages } from './packages.js';
import { BOUNDED_SYSTEM } from './project.js';

/** Resolves imports to the library's source. It needs neither a build nor installed dependencies. */
export class ModuleResolver {
  private readonly optionsByDirectory = new Map<string, ts.CompilerOptions>();
  private readonly optionsByConfig = new Map<string | undefined, ts.CompilerOptions>();

  constructor(private readonly packages: NpmPackages) {}

  /**
   * Returns the files that `specifier` may resolve to: one for each export condition, or none if the package is not
   * installed.
   */
  resolveFiles(specifier: string, importer: string): string[] {
    if (specifier.startsWith('.'))
      return collectJsonStrings(resolveModuleFile(path.resolve(path.dirname(importer), specifier)));
    const { name, subpath } = splitSpecifier(specifier);
    const sibling = this.packages.get(name);
    const files = sibling ? resolveEntryFiles(sibling, subpath) : [];
    if (files !== 'closed' && files.length > 0) return files;
    const { resolvedFileName: file, isExternalLibraryImport } = this.resolveWithCompiler(specifier, importer) ?? {};
    // Only the type declarations of a dependency are read.
    return file && (!isExternalLibraryImport || /\.[cm]?tsx?$/.test(file)) ? [file] : [];
  }

  /**
   * Whether `file` belongs to an installed package or the standard library. The checked library itself may be in
   * node_modules.
   */
  isDependency(file: string): boolean {
    const packageDirectory = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0];
    return (
      packageDirectory !== undefined &&
      ![...this.packages.values()].some(({ directory }) => isPathInside(packageDirectory, directory))
    );
  }

  private resolveWithCompiler(specifier: string, importer: string): ts.ResolvedModuleFull | undefined {
    const importerDirectory = path.dirname(importer);
    const options = this.optionsByDirectory.getOrInsertComputed(importerDirectory, () => {
      const configFile = findNearestInRepository(importerDirectory, 'tsconfig.json');
      return this.optionsByConfig.getOrInsertComputed(configFile, () => readCompilerOptions(configFile));
    });
    return ts.resolveModuleName(specifier, importer, options, BOUNDED_SYSTEM).resolvedModule;
  }
}

/**
 * Reads `configFile` for its `paths` and `baseUrl`. Its own options apply even if it extends a config that is not
 * installed.
 */
function readCompilerOptions(configFile: string | undefined): ts.CompilerOptions {
  const host = { ...BOUNDED_SYSTEM, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic: () => undefined };
  const options = configFile ? ts.getParsedCommandLineOfConfigFile(configFile, undefined, host)?.options : {};
  return { ...options, allowJs: true, moduleResolution: ts.ModuleResolutionKind.Bundler };
}
