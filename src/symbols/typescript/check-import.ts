import { t } from '../../core/messages.js';
import { findNearSpellings } from '../../core/spelling.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution } from '../mention.js';
import type { ExportReader } from './exports.js';
import type { ImportedName } from './imports.js';
import { resolveEntryFiles, getExportMap, splitSpecifier, type NpmPackage } from './packages.js';

/** Checks that the entry point `specifier` of the package `owner` exports `name`. */
export function checkImport({ specifier, name }: ImportedName, owner: NpmPackage, reader: ExportReader): Resolution {
  const files = resolveEntryFiles(owner, splitSpecifier(specifier).subpath);
  if (files !== 'closed' && files.length === 0)
    return createUnchecked('outside-code', t('could not tell: no source was found for {specifier}', { specifier }));
  const { names, doubt } = files === 'closed' ? { names: new Set<string>() } : reader.readExports(files);
  if (names.has(name)) return FOUND;
  if (doubt) return createUnchecked('outside-code', t('could not tell: {doubt}', { doubt }));
  if (name === 'default' && files !== 'closed' && owner.manifest.type !== 'module') {
    return createUnchecked('dynamic', t('could not tell: a CommonJS build has a default export of its own'));
  }

  const exportingSubpath = Object.keys(getExportMap(owner) ?? { '.': true }).find((subpath) => {
    const subpathFiles = subpath.includes('*') || name === 'default' ? 'closed' : resolveEntryFiles(owner, subpath);
    return subpathFiles !== 'closed' && reader.readExports(subpathFiles).names.has(name);
  });
  const suggestions = exportingSubpath ? [] : findNearSpellings(name, names).slice(0, 5);
  const problem =
    files === 'closed'
      ? t('{specifier} is not among the "exports" in package.json, so {name} cannot be imported from it.', {
          specifier,
          name,
        })
      : name === 'default'
        ? t('{specifier} has no default export.', { specifier })
        : t('{specifier} does not export {name}.', { specifier, name });
  const nextStep = exportingSubpath
    ? t('Import it from {specifier}.', { specifier: owner.name + exportingSubpath.slice(1) })
    : formatAdvice(suggestions, t('Import something that it exports, or add the export.'));
  return { status: 'drift', kind: 'unknown-export', proven: true, message: `${problem} ${nextStep}`, suggestions };
}
