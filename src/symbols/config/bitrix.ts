import path from 'node:path';
import { readPhpText } from '../php/declarations/read-source.js';
import type { SourceSearch } from '../php/source-search.js';
import type { SourceTree } from '../source-tree.js';
import type { ConfigStyle, ConfigSection } from './section.js';

const MODULE_AND_KEY = String.raw`\s*['"]([\w.]+)['"]\s*(?:,|\)\s*->get\()\s*['"]([\w.-]+)['"]\s*[,)]`;

/**
 * Creates the style for module options: default_option.php declares them, and `Option::get('acme.lib', 'key')` reads
 * one.
 */
export function createBitrixOptionsStyle(tree: SourceTree, search: SourceSearch): ConfigStyle {
  return createModuleFileStyle(
    'default_option.php',
    String.raw`Option::(?:get|getRealValue|GetOption\w+)`,
    tree,
    search,
  );
}

/**
 * Creates the style for a module's .settings.php, whose sections `Configuration::getInstance('acme.lib')->get('key')`
 * reads.
 */
export function createBitrixSettingsStyle(tree: SourceTree, search: SourceSearch): ConfigStyle {
  return createModuleFileStyle('.settings.php', 'Configuration::getInstance', tree, search);
}

/** Creates a style whose keys are declared in a module's `fileName` and read by calls that match `readerPattern`. */
function createModuleFileStyle(
  fileName: string,
  readerPattern: string,
  tree: SourceTree,
  search: SourceSearch,
): ConfigStyle {
  const readCallPattern = new RegExp(String.raw`${readerPattern}\(${MODULE_AND_KEY}`, 'dg');
  return {
    findRoots: (text) => [...text.matchAll(readCallPattern)].map(([, module]) => module!),
    async loadSection(module): Promise<ConfigSection | undefined> {
      const file = tree.phpFiles.find(
        (sourceFile) => sourceFile.role === 'library' && sourceFile.path.endsWith(path.join('/', module, fileName)),
      );
      return file && (await import('./php-arrays.js')).parseConfigFile(readPhpText(file.path));
    },
    findUses: (text) =>
      [...text.matchAll(readCallPattern)].flatMap(({ 1: root = '', 2: name = '', indices }) => {
        // A text that sets or declares a key shows how to add one, so the library need not have it.
        const isDefinedInText =
          text.includes(`'${name}' =>`) || new RegExp(String.raw`Option::[sS]et\w*\([^;]*['"]${name}['"]`).test(text);
        return isDefinedInText ? [] : { root, keys: [{ name, offset: indices![2]![0], children: [] }] };
      }),
    isReadByLibrary: (_module, [key = '']) => search.hasString(key),
  };
}
