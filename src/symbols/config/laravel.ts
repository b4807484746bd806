import { readPhpText } from '../php/declarations/read-source.js';
import type { SourceSearch } from '../php/source-search.js';
import type { SourceTree } from '../source-tree.js';
import { parseKeyPath, type ConfigStyle, type ConfigUse, type ConfigSnippet } from './section.js';

/** Config files of the application itself, which a library has only in its sample applications. */
const APPLICATION_FILE =
  /^(?:app|auth|broadcasting|bundles|cache|cors|database|filesystems|hashing|logging|mail|queue|services|session|view)$/;
const CONFIG_FILE = /config\/([\w-]+)\.php/g;
const CONFIG_READ = /(?:\bconfig\(\s*\[?|(?:Config::|config\(\)->)\w+\()\s*['"]([\w-]+)\.([\w.-]*\w)(?=['"]|\.)/dg;
/**
 * Matches a Symfony extension. If a library supports both frameworks, `$config` in such a file is the bundle's
 * configuration.
 */
const SYMFONY_EXTENSION = /^use Symfony\\Component\\(?:HttpKernel\\)?DependencyInjection\\/m;

/** Creates the Laravel style: `config/jobkit.php` returns an array, and `config('jobkit.a.b')` reads it. */
export function createLaravelConfigStyle(tree: SourceTree, search: SourceSearch): ConfigStyle {
  return {
    findRoots: (text) =>
      [...text.matchAll(CONFIG_FILE), ...text.matchAll(CONFIG_READ)]
        .map(([, root]) => root!)
        .filter((root) => !APPLICATION_FILE.test(root)),

    async loadSection(root) {
      const isConfigFile = (path: string): boolean => path.replaceAll('\\', '/').endsWith(`/config/${root}.php`);
      const files = tree.phpFiles.filter(({ path, role }) => role === 'library' && isConfigFile(path));
      if (files.length === 0) return undefined;
      const { parseConfigFile } = await import('./php-arrays.js');
      // If sample applications have copies of the file, the one with the most keys is the library's.
      const sections = files.flatMap(({ path }) => parseConfigFile(readPhpText(path)) ?? []);
      return sections.sort((a, b) => b.keys.size - a.keys.size)[0];
    },

    async findUses(text, snippets) {
      const readUses = [...text.matchAll(CONFIG_READ)].map(({ 1: root = '', 2: path = '', indices }) => ({
        root,
        keys: parseKeyPath(path, indices![2]![0]),
      }));
      const configSnippets = snippets.flatMap((snippet) => {
        const root = snippet.language === 'php' && findConfigFileName(snippet);
        return root ? { root, snippet } : [];
      });
      if (configSnippets.length === 0) return readUses;
      const { parseSnippetKeys } = await import('./php-arrays.js');
      return [
        ...readUses,
        ...configSnippets.map(({ root, snippet }): ConfigUse => ({
          root,
          ...parseSnippetKeys(snippet.code, snippet.start),
        })),
      ];
    },

    // The library may also read a whole section and then index it.
    isReadByLibrary: (root, path) =>
      search.hasString([root, ...path].join('.'), `'${[root, ...path].join('.')}.`) ||
      search.findFilesContaining(`['${path.at(-1)}']`).some(({ text }) => !SYMFONY_EXTENSION.test(text)),
  };
}

/**
 * Returns the name of the config file that the snippet's leading comments, or else its `label`, mention, if they
 * mention exactly one PHP file.
 */
function findConfigFileName({ code, label }: ConfigSnippet): string | undefined {
  const leadingComments = /^(?:\s|<\?php|(?:\/\/|#).*)*/.exec(code)![0];
  const fileNames = (/\.php\b/.test(leadingComments) ? leadingComments : label).match(/[\w/.-]+\.php\b/g) ?? [];
  return new Set(fileNames).size === 1 ? [...fileNames[0]!.matchAll(CONFIG_FILE)][0]?.[1] : undefined;
}
