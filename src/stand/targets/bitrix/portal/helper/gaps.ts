import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { runInEnglish, t } from '../../../../../core/messages.js';
import { resolvePackagePath } from '../../../../../core/paths.js';
import { translatePortalMessage, type LocalizableMessage } from './localizable-message.js';

const LOG_PREFIX = '[practice portal] ';

/** PHP errors that the practice kernel has no hook for. The first group captures the name of the missing API. */
const UNLOGGED_GAP_PATTERNS = [
  // The kernel's functions are capitalized, but for a few families. PHP adds the caller's namespace to the name.
  /undefined function (?:[\w\\]+\\)?(_*[A-Z]\w+|(?:bx|bitrix_|htmlspecialchars|randString|mydump|check_email|roundEx)\w*)\(\)/g,
  // Extensions that Bitrix requires or its images include, and that the host's PHP may lack.
  /undefined function (?:[\w\\]+\\)?((?:curl_|mb_|image|gz|openssl_|ldap_|simplexml_|xml_|bc[a-z]{3,5}\b)\w*)\(\)/g,
  /Class "(ZipArchive|SoapClient|Redis|Memcached?|IntlDateFormatter|NumberFormatter|XMLReader|XMLWriter)" not found/g,
  /Undefined constant "(?:[\w\\]+\\)?((?:BX|SM|SITE|LANG|LANGUAGE|START_EXEC|CACHED_b|CURL[A-Z]*)_\w+)"/g,
  /Undefined constant ((?:Bitrix\\[\w\\]+|C[A-Z]\w+)::\w+)/g,
  // Some signatures of the practice kernel are stricter or shorter than the real ones.
  /((?:Bitrix\\[\w\\]+|\bC[A-Z]\w+)::\w+|(?<![\w\\:])[A-Z]\w+)\(\): Argument #\d+ .*?must be of type/g,
  /(?:Too few arguments to function|undefined method|undeclared static property) ((?:Bitrix\\[\w\\]+|C[A-Z]\w+)::\$?\w+)/g,
  /(?:must be compatible with|Cannot (?:override final|make (?:non )?static) method) ((?:Bitrix\\[\w\\]+|C[A-Z]\w+)::\w+)/g,
  /Failed opening required '[^']*?(bitrix\/(?:modules\/[a-z]+|admin|tools)\/[^']+)'/g,
];

/** An API that the code requested from the practice kernel and that only a real portal has. */
export interface Gap {
  api: string;
  /** `api` in the user's language, if it is more than an identifier. */
  localized?: string;
  /** The call site. Absent for an agent's own statement and for a snippet. */
  file?: string;
  line?: number;
  /**
   * True if the gap matters only when the step fails: a page handler requested it incidentally, or it is a network
   * call.
   */
  incidental?: boolean;
}

export function getGapNextStep(): string {
  return t(
    'Check it on a licensed portal (--portal), or add a stand-in for what is missing (stand.practice.standIns).',
  );
}

const NAMED_PARAMETER_PATTERN = /Unknown named parameter (\$\w+)/;
const NETWORK_ERROR_PATTERN = /Could not resolve host|Couldn't (connect to server|load from)|getaddrinfo/;
const PRODUCT_MODULE_PATTERN = /^[a-z0-9]+$/i;

/**
 * Parses the practice kernel's `log` of one request; the result is empty on a real portal. The kernel identifies itself
 * on stderr, so this also works in Docker.
 */
export function parsePracticeLog(
  log: string,
  failure: { message: string; fatal?: { file: string; line: number }; refused: boolean },
): { onPracticeKernel: boolean; gaps: Gap[]; absentModules: string[]; batchErrors: string[] } {
  const logLines = log
    .split('\n')
    .flatMap((line) => (line.startsWith(LOG_PREFIX) ? [line.slice(LOG_PREFIX.length)] : []));
  if (!logLines.includes('started')) return { onPracticeKernel: false, gaps: [], absentModules: [], batchErrors: [] };
  const parseEntries = (entryType: string): Gap[] =>
    logLines.flatMap((line) => {
      const [, api, origin = '{}'] = new RegExp(`^${entryType} ([^\t]+)(?:\t(\\{.*\\}))?$`).exec(line) ?? [];
      const { phrase, ...location } = JSON.parse(origin) as { phrase?: LocalizableMessage };
      return api ? [{ api, localized: phrase && translatePortalMessage(phrase), ...location }] : [];
    });
  const absentEntries = parseEntries('absent');
  const requiredModules = absentEntries.filter(({ api }) => failure.refused && PRODUCT_MODULE_PATTERN.test(api));
  const { file, line } = failure.fatal ?? {};
  const unloggedApis = UNLOGGED_GAP_PATTERNS.flatMap((pattern) =>
    [...failure.message.matchAll(pattern)].flatMap((match) => match[1] ?? []),
  );
  const name = NAMED_PARAMETER_PATTERN.exec(failure.message)?.[1];
  const gaps = [
    ...parseEntries('lacks'),
    ...(NETWORK_ERROR_PATTERN.test(failure.message)
      ? [{ ...createLocalizedGap(() => t('the network')), file, line }]
      : []),
    ...(name ? [{ ...createLocalizedGap(() => t('named parameter {name}', { name })), file, line }] : []),
    ...requiredModules.map((gap) => ({ ...gap, ...createLocalizedGap(() => t('module {name}', { name: gap.api })) })),
    ...unloggedApis.filter((api) => !isMemberOfPartnerClass(api)).map((api) => ({ api, file, line })),
  ];
  return {
    onPracticeKernel: true,
    gaps,
    absentModules: absentEntries.map(({ api }) => api),
    batchErrors: parseEntries('batch').map(formatGap),
  };
}

export function describeGaps(gaps: readonly Gap[]): string {
  const uniqueGaps = gaps.filter((gap, index) => gaps.findIndex(({ api }) => api === gap.api) === index);
  return t('needs a real portal: {named}', { named: uniqueGaps.map(formatGap).join(', ') });
}

function formatGap({ api, localized = api, file, line }: Gap): string {
  return file ? `${localized} (${file}:${line})` : localized;
}

function createLocalizedGap(formatMessage: () => string): Gap {
  return { api: runInEnglish(formatMessage), localized: formatMessage() };
}

/**
 * Returns true if `name` is a member of a partner's class. CAcmeOrder::add looks like a kernel name, but a class whose
 * member is reported was loaded, so the kernel's file list decides.
 */
function isMemberOfPartnerClass(name: string): boolean {
  const owner = /^(C\w+)::/.exec(name)?.[1]?.toLowerCase();
  if (!owner) return false;
  const files = readdirSync(resolvePackagePath('stand/practice/www/bitrix/modules'), {
    recursive: true,
    encoding: 'utf8',
  });
  return !files.some((file) => basename(file).toLowerCase() === `${owner}.php`);
}
