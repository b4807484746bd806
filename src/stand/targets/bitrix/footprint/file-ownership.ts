/**
 * The directories where modules conventionally install files, because the kernel or a browser loads them from there.
 */
const CONVENTIONAL_PATH_PATTERN = new RegExp(
  `^(?:${[
    'bitrix/themes/\\.default(?:/icons|/images|/start_menu)?',
    'bitrix/images/sale/sale_payments',
    'bitrix/templates/\\.default/components',
    'bitrix/php_interface/include/sale_(?:payment|delivery|ps_files)',
    'bitrix/activities/custom|bitrix/admin/lang/[a-z]{2}',
    'bitrix/(?:admin|tools|services|js|css|images|fonts|panel|themes|templates|components|gadgets|wizards|blocks)',
    'upload',
  ].join('|')})/(.+)`,
);
/** The paths at which `CFile` stores uploads under generated names. */
const CFILE_UPLOAD_PATTERN = /^upload\/[^/]+\/[0-9a-f]{3,}\//;
/** A shorter name without its vendor, such as `user` or `main`, may belong to any module, including the product's. */
const MIN_DISTINCT_NAME_LENGTH = 5;

/**
 * Returns true if `path` is a `CFile` upload, or if the part below a conventional directory starts with the module's
 * `id` (in full or abbreviated), its vendor directory or its distinct name.
 */
export function isModuleOwnedFile(path: string, id: string): boolean {
  if (CFILE_UPLOAD_PATTERN.test(path)) return true;
  const subpath = CONVENTIONAL_PATH_PATTERN.exec(path)?.[1];
  if (subpath === undefined) return false;
  const [vendor = '', ...nameParts] = id.split(/[._]/);
  const buildNamePattern = (words: readonly string[]): string => `${[...words.join('')].join('[._/-]?')}(?!\\d)`;
  const patterns = [`(?:[^/]*[._-])?${buildNamePattern([vendor, ...nameParts])}`];
  if (vendor !== 'bitrix') patterns.push(`${vendor}/`);
  if (nameParts.join('').length >= MIN_DISTINCT_NAME_LENGTH) patterns.push(buildNamePattern(nameParts));
  const abbreviation = new RegExp(`^${vendor}[._-]([a-z]{3,})`, 'i').exec(subpath)?.[1]?.toLowerCase();
  if (abbreviation && nameParts.join('').startsWith(abbreviation) && abbreviation !== nameParts.join('')) return true;
  return new RegExp(`^(?:${patterns.join('|')})`, 'i').test(subpath);
}

/** The sections of a Bitrix24 site, and the pages of the kernel. */
const STOCK_PAGE_PATTERN = new RegExp(
  `^(?:${[
    'bitrix|auth|about|bizproc|calendar|company|configs|contact_center|crm|docs|extranet|kb|mail|marketing|marketplace',
    'mobile|online|pub|report|rest|rpa|services|settings|shop|sign|sites|stream|tasks|telephony|timeman|workgroups',
  ].join('|')})/`,
);

/**
 * Returns true if a real portal may have the page at `path` without module `id`. A path that names the module or its
 * vendor belongs to the module.
 */
export function isStockPage(path: string, id: string): boolean {
  const [vendor = ''] = id.split(/[._]/);
  const words = path.toLowerCase().split(/[^a-z0-9]+/);
  return STOCK_PAGE_PATTERN.test(path) && !words.slice(1).includes(vendor) && !isModuleOwnedFile(path, id);
}
