import { readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parseJsonTree } from '../../core/json.js';
import { LineIndex } from '../../core/lines.js';
import { t } from '../../core/messages.js';
import { findUpward } from '../../core/paths.js';
import { toRecordOrEmpty, isRecord } from '../../core/records.js';
import { readTextFile, UnreadableFileError } from '../../core/text-file.js';
import { type Ticket } from '../ticket.js';
import type { ReceiverEndpoint } from './endpoint.js';
import type { TicketDelivery } from './http.js';
import { InvalidReportError, convertReportToTicket } from './report.js';
import { sendTicket } from './send.js';

export const OUTBOX_DIRECTORY = '.bxshef/feedback';
const REPORT_KEYS = ['skill', 'task', 'outcome', 'issues', 'helped', 'agent', 'version', 'main', 'formatVersion'];

export type PendingReport = { file: string } & ({ ticket: Ticket; problem?: undefined } | { problem: string });

/** Reads the report files in the nearest outbox at or above `cwd`. */
export function readOutbox(cwd: string): PendingReport[] {
  const directory = findUpward(cwd, OUTBOX_DIRECTORY);
  if (!directory) return [];
  const names = readdirSync(directory).filter((name) => /\.json$/i.test(name));
  return names.sort().map((name) => readReport(path.join(directory, name)));
}

/**
 * Sends `reports`, and deletes each file once its ticket is accepted. Throws on an outage, keeping the remaining files.
 */
export async function* sendReports(
  endpoint: ReceiverEndpoint,
  reports: readonly PendingReport[],
): AsyncGenerator<{ file: string } & TicketDelivery> {
  for (const report of reports) {
    const delivery: TicketDelivery =
      report.problem === undefined ? await sendTicket(endpoint, report.ticket) : { refused: report.problem };
    if (delivery.refused === undefined) rmSync(report.file, { force: true });
    yield { file: report.file, ...delivery };
  }
}

function readReport(file: string): PendingReport {
  try {
    const { text } = readTextFile(file);
    const { error } = parseJsonTree(text);
    if (error) {
      return {
        file,
        problem: t('line {line} is not valid JSON: {reason}', {
          line: new LineIndex(text).getPosition(error.offset).line,
          reason: error.message,
        }),
      };
    }
    const report: unknown = JSON.parse(text);
    // The key is `formatVersion` because `version` is the skill's version.
    if (isRecord(report) && report.formatVersion !== undefined && report.formatVersion !== 1) {
      return { file, problem: t('this bxshef reads formatVersion 1; upgrade it') };
    }
    const ticket = convertReportToTicket(report);
    rejectUnknownKeys(toRecordOrEmpty(report));
    return { file, ticket };
  } catch (error) {
    if (error instanceof InvalidReportError) return { file, problem: error.reason };
    if (error instanceof UnreadableFileError)
      return { file, problem: `${error.reason}. ${error.nextStep.replace(/\.$/, '')}` };
    throw error;
  }
}

/** A sent file is deleted, so the text under a misspelled key would be lost. */
function rejectUnknownKeys(report: Record<string, unknown>): void {
  const key = Object.keys(report).find((name) => !REPORT_KEYS.includes(name));
  if (key === undefined) return;
  throw new InvalidReportError(
    t('the key "{key}" is unknown; expected one of {keys}', { key, keys: REPORT_KEYS.join(', ') }),
  );
}
