// Distinguishes a JavaScript library's exported names from those of its scripts, of other packages and of the language.
import path from 'node:path';

const GLOBALS = 'Array Date JSON Math Object Promise console crypto document process window'.split(' ');
const IMPORT = /^import (?:type )?([^;'"]+) from ['"]((?:@[\w-]+\/)?\w[\w.-]*)[^'"]*['"]/gm;

export function parsePackages(manifests: { file: string; text: string }[]): {
  names: Set<string>;
  isPublished: (file: string) => boolean;
} {
  const nearestFirst = manifests
    .map(({ file, text }) => ({
      directory: file.slice(0, -path.basename(file).length),
      name: /"name":\s*"([^"]+)"/.exec(text)?.[1] ?? '',
      isPrivate: /"private":\s*true/.test(text),
    }))
    .sort((a, b) => b.directory.length - a.directory.length);
  const allPrivate = nearestFirst.every(({ isPrivate }) => isPrivate);
  return {
    names: new Set(nearestFirst.map(({ name }) => name)),
    isPublished: (file) => allPrivate || !nearestFirst.find(({ directory }) => file.startsWith(directory))?.isPrivate,
  };
}

/**
 * Removes member accesses on globals and imports of other packages: `JSON.parse` is no mention of the library's
 * `parse`.
 */
export function stripExternalMemberChains(code: string, packageNames: Set<string>): string {
  const imported = [...code.matchAll(IMPORT)].flatMap(([, names = '', from = '']) =>
    packageNames.has(from) ? [] : (names.match(/\w+(?![\w ]* as )/g) ?? []),
  );
  const roots = [...new Set([...GLOBALS, ...imported])].join('|');
  return code.replace(new RegExp(String.raw`(?<![\w.$])(${roots})(?:\.\w+(?:\(\))?)+`, 'g'), '$1');
}
