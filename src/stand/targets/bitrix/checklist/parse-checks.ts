import { t } from '../../../../core/messages.js';
import { CheckSyntaxError, type CheckScanner } from '../../../tasks/check-scanner.js';
import { parseExpectations, parseChoice, EXPECTATION_VERB } from '../../../tasks/checks.js';
import { RECORD_TABLES } from '../footprint/records.js';
import { PHASES, type Phase, type PortalCheck } from './types.js';

export const PORTAL_CHECK_PARSERS: Record<
  string,
  (tokens: CheckScanner, phaseName: string | undefined) => PortalCheck
> = {
  step(tokens, phaseName) {
    if (phaseName) throw new CheckSyntaxError(t('"step" takes no phase. Name the step after it: step upgrade.'));
    return { kind: 'step', phase: parseChoice(tokens.readWord(t('a step')), PHASES, t('a step')) };
  },
  footprint: (tokens, phaseName) => ({
    kind: 'footprint',
    phase: parsePhase(phaseName),
    wanted: true,
    ...parseFootprintEntry(tokens),
  }),
  'no-footprint': (tokens, phaseName) => ({
    kind: 'footprint',
    phase: parsePhase(phaseName),
    wanted: false,
    ...parseFootprintEntry(tokens),
  }),
  bx: (tokens, phaseName) => ({
    kind: 'bx',
    phase: parsePhase(phaseName),
    args: parseBxArguments(tokens),
    expectations: parseExpectations(tokens),
  }),
  php(tokens, phaseName) {
    if (!tokens.isAtQuote) throw new CheckSyntaxError(t('Put the PHP code in backticks.'));
    return {
      kind: 'php',
      phase: parsePhase(phaseName),
      code: tokens.readWord(t('PHP code')),
      admin: parseAdminFlag(tokens),
      expectations: parseExpectations(tokens),
    };
  },
  page: (tokens, phaseName) => parsePageCheck(parsePageUrl(tokens), tokens, phaseName),
  post(tokens, phaseName) {
    const url = parsePageUrl(tokens);
    const postData = tokens.readWord(t('the fields to send, as in "size=7&save=Y"'));
    if (!postData.includes('=')) throw new CheckSyntaxError(t('Write the fields as a query, as in "size=7&save=Y".'));
    return { ...parsePageCheck(url, tokens, phaseName), post: postData };
  },
};

const ENTRY_KINDS = [
  'file',
  'dir',
  'table',
  'column',
  ...new Set(Object.values(RECORD_TABLES).map(({ kind }) => kind)),
];
/** The bx.php commands whose argument defaults to the task's module. */
export const BX_MODULE_COMMANDS = ['status', 'footprint', 'agents', 'run-agent', 'options'];

function parsePageUrl(tokens: CheckScanner): string {
  const url = tokens.readWord(t("the page's address"));
  if (!url.startsWith('/')) throw new CheckSyntaxError(t("A page's address starts with /, as in /test.php?id=1."));
  return url;
}

function parsePageCheck(
  url: string,
  tokens: CheckScanner,
  phaseName: string | undefined,
): PortalCheck & { kind: 'page' } {
  const source = tokens.isAtQuote ? tokens.readWord(t("the page's source")) : undefined;
  const admin = parseAdminFlag(tokens);
  return {
    kind: 'page',
    phase: parsePhase(phaseName),
    address: url,
    source,
    admin,
    expectations: parseExpectations(tokens),
  };
}

function parsePhase(phaseName: string = 'install'): Phase {
  return parseChoice(phaseName, PHASES, t('a phase'));
}

function parseFootprintEntry(tokens: CheckScanner): { entryKind: string; mask: string } {
  const entryKind = parseChoice(
    tokens.readWord(t('a kind of entry, such as agent')),
    ENTRY_KINDS,
    t('a kind of footprint entry'),
  );
  return { entryKind, mask: tokens.isAtEnd ? '*' : tokens.readWord(t('a name')) };
}

function parseBxArguments(tokens: CheckScanner): string[] {
  const command = parseChoice(
    tokens.readWord(t('a command')),
    [...BX_MODULE_COMMANDS, 'uf', 'sql'],
    t('a bx.php command for a check'),
  );
  const isOptional = BX_MODULE_COMMANDS.includes(command);
  if (!tokens.isAtEnd && !tokens.startsWith(EXPECTATION_VERB)) return [command, tokens.readWord(t('an argument'))];
  if (isOptional) return [command];
  throw new CheckSyntaxError(t('"bx {command}" needs an argument.', { command }));
}

/** Consumes an optional `as guest`. Returns true if it is absent, so that the check runs as an administrator. */
function parseAdminFlag(tokens: CheckScanner): boolean {
  return !tokens.consume(/^as\s+guest(?=\s|$)/);
}
