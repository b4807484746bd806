import { readFileSync } from 'node:fs';
import { resolvePackagePath } from '../../core/paths.js';

export interface RestName {
  /** The documented spelling. A portal ignores case. */
  name: string;
  /** Set on a deprecated name, and empty if nothing replaces it. */
  replacements?: string[];
}

/** Keyed by lower-case name. */
export type RestNames = Record<'method' | 'event', Map<string, RestName>>;

type StoredList = Record<string, true | string[]>;

/** Reads the list that scripts/rest-names.ts builds from Bitrix24's documentation. */
export function readRestNames(): RestNames {
  const stored = JSON.parse(readFileSync(resolvePackagePath('data/rest-names.json'), 'utf8')) as Record<
    string,
    StoredList
  >;
  const toNameMap = (list: StoredList = {}): Map<string, RestName> =>
    new Map(
      Object.entries(list).map(([name, state]) => [
        name.toLowerCase(),
        { name, replacements: state === true ? undefined : state },
      ]),
    );
  return { method: toNameMap(stored.methods), event: toNameMap(stored.events) };
}
