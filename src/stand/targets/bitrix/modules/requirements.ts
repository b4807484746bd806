import path from 'node:path';
import { stripCodeComments } from '../../../files/comments.js';
import type { DirectoryContents } from '../../../files/read-directory.js';

/** The requirements that a module's files state. Bitrix has no manifest for them. */
export interface ModuleRequirements {
  /** The directory, relative to the module, in which `composer install` has not been run yet. */
  composerDirectory?: string;
  modules: string[];
  extensions: string[];
  /** The functions whose absence the module tests for, other than to declare them itself. */
  functions: string[];
  /** The first segments of the module's namespaces, in lower case. A class in any other namespace is external. */
  namespaces: string[];
  /** The highest PHP version that the module requires, such as `8.3`. */
  php?: string;
}

const STARTUP_FILE_PATTERN = /^(install\/[^/]+|include)\.php$/;
const MANIFEST_PATTERN = /(^|\/)composer\.json$/;
const NAMESPACE_PATTERN = /\bnamespace\s+(\w+)[\w\\]*\s*[;{]/;
const REQUIRED_FUNCTION_PATTERN =
  /!\s*\\?function_exists\s*\(\s*['"]\\?(\w+)['"](?![\s){:]*(?:function|include|require))/g;
const EXCLUDED_PATH_PATTERN = /(^|\/)(vendor|tests?|examples?)\//;
/** A package name has a slash, unlike php and ext-*. The excluded packages only serve the module's installation. */
const PACKAGE_NAME_PATTERN = /^(?!composer\/installers$|roave\/)[^/]+\//;

export function detectModuleRequirements({ files }: DirectoryContents): ModuleRequirements {
  const readMatchingFiles = (pathPattern: RegExp): { path: string; text: string }[] =>
    files
      .filter((file) => pathPattern.test(file.path) && !EXCLUDED_PATH_PATTERN.test(file.path))
      .map((file) => ({ path: file.path, text: file.content.toString('latin1') }));
  const code = readMatchingFiles(STARTUP_FILE_PATTERN)
    .map(({ text }) => stripCodeComments(text))
    .join('\n');
  const manifests = readMatchingFiles(MANIFEST_PATTERN).map((file) => ({
    ...file,
    required: parseComposerRequirements(file.text),
  }));
  const required = manifests.flatMap((manifest) => manifest.required);
  const findMatches = (pattern: RegExp): string[] =>
    [...code.matchAll(pattern)].map(([, name = '']) => name.toLowerCase());

  const isBuilt = files.some((file) => /(^|\/)vendor\/autoload\.php$/.test(file.path));
  const manifestWithPackages = manifests.find((manifest) =>
    manifest.required.some(([name]) => PACKAGE_NAME_PATTERN.test(name)),
  );
  const needsComposerInstall = !isBuilt && (manifestWithPackages !== undefined || /\bvendor\/|\/vendor\b/.test(code));
  const versions = [
    ...findMatches(/php[^\n;]{0,60}?['"](\d\.\d)[\d.]*['"]/gi),
    ...findMatches(/PHP_VERSION_ID\W+(\d0\d)\d\d\b/g).map((digits) => `${digits[0]}.${digits[2]}`),
    ...required.flatMap(([name, range]) => (name === 'php' ? (/\d\.\d/.exec(range) ?? []) : [])),
  ];
  return {
    composerDirectory: needsComposerInstall
      ? path.posix.dirname((manifestWithPackages ?? manifests[0])?.path ?? '')
      : undefined,
    modules: [
      ...findMatches(/(?:includeModule|requireModule|isModuleInstalled)\s*\(\s*['"]([\w.]+)['"]/gi),
      ...findMatches(/\b(?:is_dir|file_exists)\s*\([^;{]{0,80}?bitrix\/modules\/([\w.]+)[/'"]/g),
    ].filter((name) => name !== 'main'),
    extensions: [
      ...findMatches(/extension_loaded\s*\(\s*['"]([\w ]+)['"]/g),
      ...findMatches(/in_array\s*\(\s*['"](\w+)['"]\s*,\s*\\?get_loaded_extensions/g),
      ...findMatches(/function_exists\s*\(\s*['"](curl|ldap|openssl|simplexml)_/g),
      ...required.flatMap(([name]) => /^ext-(.+)/.exec(name)?.[1] ?? []),
    ],
    functions: [...new Set([...code.matchAll(REQUIRED_FUNCTION_PATTERN)].map(([, name = '']) => name))],
    namespaces: [
      ...new Set(
        readMatchingFiles(/\.php$/).flatMap(({ text }) => NAMESPACE_PATTERN.exec(text)?.[1]?.toLowerCase() ?? []),
      ),
    ],
    php: versions.sort().at(-1),
  };
}

/** A manifest that does not parse requires nothing: Composer could not install it either. */
function parseComposerRequirements(manifest: string): [name: string, range: string][] {
  try {
    const { require = {} } = JSON.parse(manifest.slice(manifest.indexOf('{'))) as { require?: object };
    return Object.entries(require).map(([name, range]) => [name, String(range)]);
  } catch {
    return [];
  }
}
