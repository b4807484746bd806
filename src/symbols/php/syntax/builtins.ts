import { CLASSES, FUNCTIONS } from './builtin-names.js';

/**
 * Built-in names that the generated lists may lack: those of later PHP versions and of commonly installed extensions.
 */
const UNLISTED_FUNCTION =
  /^(?:(?:apcu|bc|curl|gmp|grapheme|intl|ldap|mb|opcache|pg|xdebug)_\w+|bc[a-z]+|image[a-z]+|array_(?:all|any|find\w*|first|last)|json_validate|str_(?:in|de)crement)$/i;
const UNLISTED_CLASS =
  /^(?:Collator|Curl\w+|Date\w+(?:Error|Exception)|Deprecated|GdImage|Imagick|Intl\w+|Locale|Memcached?|NoDiscard|Normalizer|NumberFormatter|Override|Redis(?:Cluster|Exception)?|Soap\w+|SQLite3|ZipArchive)$/;

let functions: Set<string> | undefined;
let classes: Set<string> | undefined;

export function isBuiltinFunction(name: string): boolean {
  functions ??= new Set(FUNCTIONS.split(/\s/));
  return functions.has(name.toLowerCase()) || UNLISTED_FUNCTION.test(name);
}

export function isBuiltinClass(name: string): boolean {
  classes ??= new Set(CLASSES.split(/\s/));
  return classes.has(name) || UNLISTED_CLASS.test(name);
}
