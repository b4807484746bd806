/** The keys that one level of a configuration declares. */
export interface ConfigSection {
  keys: Map<string, ConfigSection>;
  /** The schema of any other key. Set where users choose the keys, such as connection names. */
  wildcard?: ConfigSection;
}

/** A section with an unknown schema, which accepts any key at any depth. */
export const OPEN_SECTION: ConfigSection = { keys: new Map() };
OPEN_SECTION.wildcard = OPEN_SECTION;

/** A key that occurs in a text, with its nested keys. */
export interface KeyUse {
  name: string;
  offset: number;
  children: KeyUse[];
}

/** Keys that a text sets or reads. */
export interface ConfigUse {
  /** The name of the configuration: `jobkit` for `config/jobkit.php`. */
  root: string;
  keys: KeyUse[];
  /** True if `keys` may start at any depth of the configuration. */
  isExcerpt?: boolean;
}

/** How one framework declares and reads configuration. */
export interface ConfigStyle {
  /** Returns the names of the configurations that `text` seems to mention. Must be fast and load no parser. */
  findRoots(text: string): string[];
  /** Returns undefined if the library declares no configuration named `root`. */
  loadSection(root: string): Promise<ConfigSection | undefined> | ConfigSection | undefined;
  findUses(text: string, snippets: ConfigSnippet[]): Promise<ConfigUse[]> | ConfigUse[];
  /** Whether the library reads the key at `path` although it does not declare it. */
  isReadByLibrary(root: string, path: string[]): boolean;
}

export interface ConfigSnippet {
  language: string;
  code: string;
  start: number;
  /** The text of the preceding paragraph or heading. */
  label: string;
}

/** Converts a dotted `path` such as `a.b.c` to nested keys. */
export function parseKeyPath(path: string, offset: number): KeyUse[] {
  const [name = '', ...remainingSegments] = path.split('.');
  return name === ''
    ? []
    : [{ name, offset, children: parseKeyPath(remainingSegments.join('.'), offset + name.length + 1) }];
}
