import type { TypeNames } from './shapes.js';

/** Converts a class name as written to the name to store. */
export type ResolveClassName = (written: string) => string;

const NON_OBJECT_TYPE =
  /^(?:array|list|bool(?:ean)?|double|false|float|int(?:eger)?|never|null|numeric|resource|scalar|string|true|void|[a-z]+(?:-[a-z]+)+|['"\d].*)$/i;
const ANY_OBJECT_TYPE = /^(?:mixed|object|callable|iterable|parent)$/i;
const LIST_TYPE = /^(?:(?:non-empty-)?(?:array|list)|iterable)<(?:[\w|-]+,\s*)?(.+)>$|^\((.+)\)\[\]$|^(.+)\[\]$/;

/** Returns the classes in a declared or documented `type`, or undefined if it may be any object. */
export function parseTypeNames(type: string, resolve: ResolveClassName): TypeNames | undefined {
  const names: TypeNames = [];
  for (const part of splitUnion(type.replace(/^\?/, ''))) {
    const itemType = LIST_TYPE.exec(part)?.slice(1).find(Boolean);
    const written = part.replace(/[<{].*/, '');
    if (itemType) names.push(...(parseTypeNames(itemType, resolve) ?? ['mixed']).map((name) => `${name}[]`));
    else if (/^(?:\$this|static)$/i.test(written)) names.push('static');
    else if (/^self$/i.test(written)) names.push('self');
    else if (ANY_OBJECT_TYPE.test(written)) return undefined;
    else if (NON_OBJECT_TYPE.test(written)) continue;
    else if (/^[\w\\]+$/.test(written)) names.push(resolve(written));
    else return undefined;
  }
  return names;
}

/**
 * Splits `type` at top-level `|` and `&`. An intersection is treated as a union: in both, a member of any part is
 * accepted.
 */
function splitUnion(type: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of type) {
    if ('<({'.includes(character)) depth++;
    else if ('>)}'.includes(character)) depth--;
    if (depth === 0 && '|&'.includes(character)) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim());
}
