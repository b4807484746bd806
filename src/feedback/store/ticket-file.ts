import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { TEMPORARY_FILE_SUFFIX } from '../../core/atomic-write.js';
import { decodeText } from '../../core/decode.js';
import { parseJsonTree } from '../../core/json.js';
import { MAX_TEXT_FILE_BYTES } from '../../core/limits.js';
import { t } from '../../core/messages.js';
import { parseStoredText } from '../../core/stored.js';
import { parseReceivedTicket } from '../received-ticket.js';
import type { ReceivedTicket } from '../ticket.js';

const FORMAT_VERSION = 1;

export function buildTicketFileName(receivedAt: string, skill: string, id: string): string {
  const minute = receivedAt.slice(0, 16).replace(/[T:]/g, '-');
  // On Windows a colon would name an alternate data stream of another file.
  return `${minute}-${process.platform === 'win32' ? skill.replaceAll(':', '_') : skill}-${id}.json`;
}

/** Whether `name` is the temporary file of an interrupted write of a ticket. */
export function isTemporaryTicketFile(name: string): boolean {
  return name.endsWith(TEMPORARY_FILE_SUFFIX) && /^\d{4}(?:-\d\d){4}-.+\.json\./.test(name);
}

export function serializeTicket(ticket: ReceivedTicket): Buffer {
  return Buffer.from(formatTicket(ticket));
}

function formatTicket({ file: _file, redacted = 0, ...ticket }: ReceivedTicket): string {
  return `${JSON.stringify({ version: FORMAT_VERSION, ...ticket, redacted }, null, 2)}\n`;
}

/** Reads a ticket's file. Throws if it contains no ticket, with a reason that quotes nothing from the file. */
export function readTicketFile(directory: string, name: string): { ticket: ReceivedTicket; bytes: number } {
  const file = path.join(directory, name);
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_TEXT_FILE_BYTES) throw new Error(t("it is not a file of a ticket's size"));
  const { text, encoding } = decodeText(readFileSync(file));
  if (encoding === 'unknown') throw new Error(t('it is neither UTF-8 nor UTF-16 with a byte order mark'));
  const ticket = parseStoredText(text, t('the file'), {
    version: FORMAT_VERSION,
    read: (fields) => parseReceivedTicket(fields, name),
    damaged: () => new Error(t('it is not valid JSON')),
  });
  // A file that is exactly as the receiver serializes it has no duplicate key, so it needs no second, slower parse.
  if (text !== formatTicket(ticket) && parseJsonTree(text).error) throw new Error(t('it has a duplicate key'));
  return { ticket, bytes: stats.size };
}
