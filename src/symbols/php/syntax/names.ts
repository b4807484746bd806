import { t } from '../../../core/messages.js';

// The functions in this file take names without a leading backslash.

export function getShortName(name: string): string {
  return name.slice(name.lastIndexOf('\\') + 1);
}

export function getNamespace(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('\\')));
}

export function getRootSegment(name: string): string {
  const end = name.indexOf('\\');
  return end < 0 ? name : name.slice(0, end);
}

/** Returns the first word of `name` in lower case: `kit` for `kit_run` and `KitQueue`. */
export function getFirstWord(name: string): string {
  return /^_*[A-Z]*[a-z\d]*/.exec(name)![0].toLowerCase();
}

export function qualifyName(namespace: string, name: string): string {
  return namespace === '' ? name : `${namespace}\\${name}`;
}

/** Returns `A`, `A\B` and `A\B\C` for `A\B\C`. */
export function listNamePrefixes(name: string): string[] {
  const prefixes: string[] = [];
  for (let end = name.indexOf('\\'); end >= 0; end = name.indexOf('\\', end + 1)) prefixes.push(name.slice(0, end));
  return [...prefixes, name];
}

/** Collapses repeated backslashes, as in a string literal, and removes a leading or trailing one. */
export function normalizePhpName(written: string): string {
  return written.replace(/\\+/g, '\\').replace(/^\\|\\$/g, '');
}

/** Returns `crm` for `Bitrix\Crm\…`, and `acme.lib` for `Acme\Lib\…`. */
export function getBitrixModuleId(className: string): string | undefined {
  const [vendor, name, thirdSegment] = className.toLowerCase().split('\\');
  if (!thirdSegment) return undefined;
  return vendor === 'bitrix' ? name : `${vendor}.${name}`;
}

/** Whether `name` is in a Bitrix namespace, or has the `C` prefix of the old kernel's classes. */
export function isBitrixName(name: string): boolean {
  return /^(?:Bitrix\\|C[A-Z]+[a-z]\w*$)/.test(name) || mayBeRelativeBitrixName(name);
}

/** Whether `written` starts with a Bitrix subnamespace. Examples write `Main\Context` and omit `use Bitrix\Main`. */
export function mayBeRelativeBitrixName(written: string): boolean {
  return /^(?:Main|Catalog|Crm|Iblock|Sale|Config|Engine|Entity|ORM|Type|Web)\\/.test(written);
}

/** Cyrillic letters that look like Latin ones. Before a Latin letter, they indicate a wrong keyboard layout. */
export const HOMOGLYPH = '[АВЕКМНОРСТХаеорсух]';
const HOMOGLYPH_TYPO = new RegExp(`${HOMOGLYPH}+(?=[A-Za-z])`, 'g');
const PLACEHOLDER = /[\\_]$|[^ -~]|Xxx|XXX|(?:^|\\)Your[A-Z]|\\(?:My(?:Module|Class)|(?:Module|Class)Name)(?:\\|$)/;

/** Returns a sentence, with a leading space, that names the Cyrillic homoglyphs in `name`; empty if there are none. */
export function formatHomoglyphNote(name: string): string {
  const [letters] = name.match(HOMOGLYPH_TYPO) ?? [];
  return letters ? ` ${t('Its "{letters}" is Cyrillic.', { letters })}` : '';
}

/**
 * Whether `name`, followed by `textAfter`, is a pattern or a placeholder: `Acme\Lib\Get{Name}`, `Acme\Lib\ИмяКласса`,
 * `TYPE_*`.
 */
export function isPlaceholderName(name: string, textAfter: string): boolean {
  return (
    PLACEHOLDER.test(name.replace(HOMOGLYPH_TYPO, '')) ||
    /^(?:\\_|\*(?!\*)|\{[$\w,|]+\}|\[\w+\]|\.\.\.|…|<(?![A-Z]\w*[,>](?![\w(]))\w|\p{L})/u.test(textAfter)
  );
}

export function splitPascalCase(name: string): string[] {
  return name.match(/[A-Z]+[a-z\d]*/g) ?? [];
}
