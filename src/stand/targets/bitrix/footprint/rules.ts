import picomatch from 'picomatch';
import { createGlobMatcher, type PathMatcher } from '../../../../core/glob.js';
import { trimSlashes } from '../../../files/paths.js';
import type { FootprintChange } from './diff.js';
import { listParentPaths } from '../../../files/paths.js';

/** The `stand` config keys that determine how a change is classified. */
export interface FootprintSettings {
  masks?: readonly string[];
  allow?: readonly string[];
  temporary?: readonly string[];
}

const DEFAULT_MASKS = ['bitrix/backup', 'bitrix/updates', 'bitrix/modules/*.log', 'option:main:~*'];
const DEFAULT_ALLOWED_PATHS = ['bitrix/admin/{id_}_*.php', 'bitrix/js/{id}', 'bitrix/css/{id}'];
const DEFAULT_TEMPORARY_DIRECTORIES = ['bitrix/tmp', 'upload/tmp'];
/**
 * Directories that all modules share. The first module that needs one creates it, and none is expected to remove it.
 */
const SHARED_DIRECTORIES = [
  ...['local', 'upload', 'bitrix/{js,css}', 'local/{modules,php_interface,routes,tools,services,panel,ajax,include}'],
  ...['local/admin', '{local,bitrix}/admin/lang{,/??}', 'upload/{main,iblock,uf}{,/+([0-9a-f])}'],
  ...['local/{components,templates,js,css,images,fonts,activities,gadgets,wizards,blocks,themes}'],
  ...['local/themes/.default{,/icons,/images}', '{local,bitrix}/templates/.default{,/components}'],
  ...['{local,bitrix}/activities/custom', '{local,bitrix}/php_interface/include{,/sale_payment,/sale_delivery}'],
  // A vendor's directory is shared too: deleting it would delete the components of the vendor's other modules.
  ...['{local,bitrix}/{components,gadgets,wizards,blocks}/+([a-z0-9])', 'local/{js,activities}/+([a-z0-9])'],
];
const isSharedDirectory = picomatch(SHARED_DIRECTORIES, { dot: true });
const VENDOR_PARENT_PATTERN = /^(local|bitrix)\/(js|css|images|tools)\//;

export function isPathChange({ kind }: FootprintChange): boolean {
  return kind === 'file' || kind === 'dir';
}

/** Returns true if `name`, a path or a database name, contains the module `id` with any separator. */
export function containsModuleId(name: string, id: string): boolean {
  return new RegExp(`(?<![a-z0-9])${id.replace(/[._]/g, '[._/-]')}(?![a-z0-9])`, 'i').test(name);
}

export class FootprintRules {
  private readonly isMaskedPath: PathMatcher;
  private readonly recordMasks: string[];
  private readonly temporaryDirectories: readonly string[];

  constructor(private readonly settings: FootprintSettings = {}) {
    const masks = [...DEFAULT_MASKS, ...(settings.masks ?? [])];
    const hasKindPrefix = (mask: string): boolean => /^[a-z-]+:/.test(mask);
    this.isMaskedPath = createGlobMatcher(masks.filter((mask) => !hasKindPrefix(mask)));
    this.recordMasks = masks.filter(hasKindPrefix);
    this.temporaryDirectories = (settings.temporary ?? DEFAULT_TEMPORARY_DIRECTORIES).map(trimSlashes);
  }

  /**
   * Returns true if a mask matches `change`. Masks cover the portal's own activity, so a change that names one of
   * `moduleIds` is never masked.
   */
  isMasked(change: FootprintChange, moduleIds: Iterable<string>): boolean {
    const matchesMask =
      (isPathChange(change) && this.isMaskedPath(change.name)) ||
      this.recordMasks.some((mask) => matchesWildcard(mask, `${change.kind}:${change.name}`));
    return matchesMask && ![...moduleIds].some((id) => change.module === id || containsModuleId(change.name, id));
  }

  listTouchedCoreFiles(footprint: readonly FootprintChange[], id: string): string[] {
    const isAllowedPath = this.createAllowedPathMatcher(id);
    return footprint
      .filter(isCoreFile)
      .filter(({ name, change }) => change !== 'added' || !isAllowedPath(name))
      .map(({ name }) => name);
  }

  /** Returns true if an existing core file was changed or deleted. */
  hasModifiedCoreFile(footprint: readonly FootprintChange[]): boolean {
    return footprint.some((change) => isCoreFile(change) && change.change !== 'added');
  }

  /** Returns a predicate for the paths outside local/ at which module `id` may add files. */
  createAllowedPathMatcher(id: string): (path: string) => boolean {
    const allowedMasks = [...DEFAULT_ALLOWED_PATHS, ...(this.settings.allow ?? [])];
    const expandedMasks = allowedMasks.map((mask) =>
      mask.replaceAll('{id}', id).replaceAll('{id_}', id.replaceAll('.', '_')),
    );
    return createGlobMatcher([...expandedMasks, ...this.temporaryDirectories]);
  }

  /**
   * Returns the leftovers in a `footprint` taken after uninstall. A directory is listed only if none of its contents
   * is.
   */
  findLeftovers(footprint: readonly FootprintChange[], id: string): FootprintChange[] {
    const parents = new Set(footprint.filter(isPathChange).flatMap(({ name }) => listParentPaths(name)));
    return footprint.filter(({ kind, name, change }) => {
      if (kind !== 'dir' || change === 'changed') return true;
      const isVendorDirectory =
        id.startsWith(`${name.replace(VENDOR_PARENT_PATTERN, '')}.`) && VENDOR_PARENT_PATTERN.test(name);
      const isShared = isSharedDirectory(name) || isVendorDirectory || this.temporaryDirectories.includes(name);
      return !parents.has(name) && !(isShared && change === 'added');
    });
  }
}

function isCoreFile({ kind, name }: FootprintChange): boolean {
  return kind === 'file' && !name.startsWith('local/');
}

/** Only `*` is special in `mask`, and it matches any text. Unlike a regular expression, this never backtracks. */
export function matchesWildcard(mask: string, text: string): boolean {
  const [prefix = '', ...infixes] = mask.split('*');
  const suffix = infixes.pop();
  if (suffix === undefined) return text === prefix;
  if (!text.startsWith(prefix)) return false;
  let offset = prefix.length;
  for (const infix of infixes) {
    const index = text.indexOf(infix, offset);
    if (index < 0) return false;
    offset = index + infix.length;
  }
  return text.slice(offset).endsWith(suffix);
}
