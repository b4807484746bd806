import { runInEnglish, t } from '../../../../../core/messages.js';
import { describeGaps, getGapNextStep, parsePracticeLog, type Gap } from './gaps.js';
import { translatePortalMessage, type LocalizableMessage } from './localizable-message.js';

/** Errors of the operating system and the database server, which no module's code is responsible for. */
const OUTAGE_PATTERN =
  /No space left on device|Disk quota exceeded|Disk full|The table '[^']*' is full|Got error 28|server has gone away|Lost connection to (?:MySQL )?server|Too many connections|Server shutdown in progress|Cannot connect to the portal's database/i;

/** A line that bx.php printed: `type` is its prefix, and `text` the remainder. */
export interface HelperRecord {
  type: string;
  text?: string;
  /** The text in the user's language, if it is a message of bx.php's own. */
  localized?: string;
  [field: string]: unknown;
}

export interface HelperReply {
  /** `failed` and `fatal` are caused by the code under test. `refused` means that the helper did not run it. */
  outcome: 'ok' | 'failed' | 'fatal' | 'timeout' | 'refused';
  /** In English, for models and for matching. */
  message: string;
  /** The message in the user's language. */
  localized: string;
  /**
   * Why the outcome, success or failure, is inconclusive: a timeout, or a kernel API that the practice portal lacks.
   */
  inconclusive?: string;
  /** Advice on how to remove the cause of `inconclusive`. */
  nextStep?: string;
  fatal?: { message: string; file: string; line: number };
  gaps: Gap[];
  /** Modules that the code queried and did not find. Reported only by the practice kernel. */
  absentModules: string[];
  /** Failed statements of an SQL batch, whether or not the code handled them. Reported only by the practice kernel. */
  batchErrors: string[];
  onPracticeKernel: boolean;
  /** The text output of bx.php, in English; for a snippet or a page, its own output. */
  output: string;
  records: HelperRecord[];
  /** The individual replies of a command with several parts, such as one per agent. */
  parts: HelperReply[];
  /** The other fields of the result record, such as `registered`, `steps` or `agents`. */
  data: Record<string, unknown>;
}

/** The result of a command or of one of its parts. `log` is the kernel's stderr. */
export type ResultRecord = HelperRecord & Pick<HelperReply, 'outcome' | 'message' | 'fatal'> & { log: string };

export function toHelperReply(result: ResultRecord, lines: readonly HelperRecord[] = []): HelperReply {
  const { type, text, outcome, message, phrase, fatal, log, ...data } = result;
  const localized = translatePortalMessage((phrase ?? message) as LocalizableMessage);
  const records = lines.map(({ log, phrase, ...record }): HelperRecord => {
    return phrase ? { ...record, localized: translatePortalMessage(phrase as LocalizableMessage) } : record;
  });
  const parts = lines.flatMap((line) => ('outcome' in line ? [toHelperReply(line as ResultRecord)] : []));
  const practiceLog = parsePracticeLog(log, { message, fatal, refused: isDeliberateFailure(result) });
  const reply = {
    outcome,
    message,
    localized,
    fatal,
    ...practiceLog,
    output: formatRecords(records),
    records,
    parts,
    data,
  };
  return withGaps(reply, practiceLog.gaps);
}

export function formatRecords(records: readonly HelperRecord[]): string {
  const lines = records.map(({ type, text }) => {
    if (text === undefined) return '';
    return type === 'output' ? text : `${`${type} ${text}`.trimEnd()}\n`;
  });
  return lines.join('');
}

/** Returns the non-fatal errors of an installer step. */
export function listReplyWarnings({ records, outcome, inconclusive, batchErrors }: HelperReply): string[] {
  const warnings = records.flatMap(({ type, localized = [] }) => (type === 'warning' ? localized : []));
  // If the step failed, hit a gap or printed a warning, the cause is already reported.
  const isSilent = outcome === 'ok' && !inconclusive && warnings.length === 0;
  return isSilent
    ? batchErrors.map((error) => t('went on after an error in an SQL batch: {error}', { error }))
    : warnings;
}

/** Returns `reply` with `transform` applied to its English and its localized message. */
export function mapReplyMessage(reply: HelperReply, transform: (message: string) => string): HelperReply {
  return { ...reply, message: runInEnglish(() => transform(reply.message)), localized: transform(reply.localized) };
}

/** Returns true if the code failed deliberately rather than crashed. An unmet requirement may be the cause. */
export function isDeliberateFailure({ outcome, fatal }: Pick<HelperReply, 'outcome' | 'fatal'>): boolean {
  return outcome === 'failed' || /^(?![\w\\]*Sql)[\w\\]*Exception: /.test(fatal?.message ?? '');
}

export function markInconclusive(reply: HelperReply, inconclusive?: string, nextStep?: string): HelperReply {
  return { ...reply, inconclusive, nextStep };
}

export function isOutage({ outcome, message, batchErrors }: HelperReply): boolean {
  return (outcome !== 'ok' && OUTAGE_PATTERN.test(message)) || batchErrors.some((error) => OUTAGE_PATTERN.test(error));
}

/**
 * Returns `reply` as an English locale produces it, without the `inconclusive` reasons that were added after parsing.
 */
export function toEnglishReply(reply: HelperReply): HelperReply {
  const parts = reply.parts.map(toEnglishReply);
  const records = reply.records.map((record) => (record.localized ? { ...record, localized: record.text } : record));
  const gaps = reply.gaps.map((gap) => ({ ...gap, localized: undefined }));
  return runInEnglish(() => withGaps({ ...reply, localized: reply.message, parts, records }, gaps));
}

/** Returns `reply` with its gaps replaced by `gaps`, and `inconclusive` recomputed. */
export function withGaps(reply: HelperReply, gaps: Gap[]): HelperReply {
  if (isOutage(reply)) {
    const reason = reply.localized || reply.batchErrors.join('; ');
    return markInconclusive(
      { ...reply, gaps: [] },
      reason,
      t('Check the portal, its database and its free disk space.'),
    );
  }
  if (gaps.length > 0) return markInconclusive({ ...reply, gaps }, describeGaps(gaps), getGapNextStep());
  return reply.outcome === 'timeout'
    ? markInconclusive({ ...reply, gaps }, reply.localized, t('If the module is only slow, allow a longer --timeout.'))
    : markInconclusive({ ...reply, gaps });
}

/** Combines independent `parts` into one reply. A conclusive failure takes precedence over inconclusive parts. */
export function combineReplyParts(reply: HelperReply, parts: readonly HelperReply[]): HelperReply {
  const failedParts = parts.filter(({ outcome, inconclusive }) => outcome !== 'ok' && !inconclusive);
  const decisiveParts = failedParts.length > 0 ? failedParts : parts.filter(({ inconclusive }) => inconclusive);
  const [first] = decisiveParts;
  const joinField = (field: 'message' | 'localized' | 'inconclusive', separator: string): string =>
    [...new Set(decisiveParts.map((part) => part[field]))].join(separator);
  return {
    ...reply,
    outcome: first?.outcome ?? 'ok',
    fatal: first?.fatal,
    message: joinField('message', '\n'),
    localized: joinField('localized', '\n'),
    inconclusive: first?.inconclusive && joinField('inconclusive', '; '),
    nextStep: first?.nextStep,
    gaps: decisiveParts.flatMap(({ gaps }) => gaps),
  };
}
