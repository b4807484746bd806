import { readdirSync, statSync } from 'node:fs';
import { getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { compareByReceivedAt } from '../query.js';
import type { ReceivedTicket } from '../ticket.js';
import { readTicketFile } from './ticket-file.js';

/** The timestamp resolution of some file systems. A more recent mtime does not prove that nothing has changed. */
const MTIME_RESOLUTION_MS = 2000;

/** An in-memory index of the tickets in a directory. It detects files that other processes add or delete. */
export class TicketIndex {
  /** Oldest first. */
  tickets: ReceivedTicket[] = [];
  bytes = 0;
  private readonly sizes = new Map<string, number>();
  private skipReasons = new Map<string, string>();
  private scannedMtimeMs: number | undefined;

  constructor(
    private readonly directory: string,
    private readonly log: (message: string) => void,
  ) {}

  add(ticket: ReceivedTicket, bytes: number): void {
    this.recordSize(ticket.file, bytes);
    // Tickets of the same millisecond, or after a clock change, arrive out of order.
    const insertionIndex = this.tickets.findLastIndex((other) => compareByReceivedAt(other, ticket) <= 0) + 1;
    this.tickets.splice(insertionIndex, 0, ticket);
  }

  remove(files: ReadonlySet<string>): void {
    if (files.size === 0) return;
    this.tickets = this.tickets.filter(({ file }) => !files.has(file));
    for (const file of files) {
      this.bytes -= this.sizes.get(file) ?? 0;
      this.sizes.delete(file);
    }
  }

  /** Rescans the directory if its mtime has changed. */
  refresh(): void {
    const modifiedAtMs = statSync(this.directory, { throwIfNoEntry: false })?.mtimeMs;
    if (modifiedAtMs !== undefined && modifiedAtMs === this.scannedMtimeMs) return;
    const isMtimeReliable = modifiedAtMs !== undefined && Date.now() - modifiedAtMs > MTIME_RESOLUTION_MS;
    const names = new Set(modifiedAtMs === undefined ? [] : readdirSync(this.directory));
    this.remove(new Set([...this.sizes.keys()].filter((name) => !names.has(name))));
    this.load([...names].filter((name) => name.endsWith('.json') && !this.sizes.has(name)));
    this.scannedMtimeMs = isMtimeReliable ? modifiedAtMs : undefined;
  }

  private load(names: string[]): void {
    const skipped = new Map<string, string>();
    for (const name of names) {
      try {
        const { ticket, bytes } = readTicketFile(this.directory, name);
        this.recordSize(name, bytes);
        this.tickets.push(ticket);
      } catch (error) {
        const reason = getErrorMessage(error).replace(/\.$/, '');
        if (this.skipReasons.get(name) !== reason) this.log(t('Skipped {name}: {reason}.', { name, reason }));
        skipped.set(name, reason);
      }
    }
    this.skipReasons = skipped;
    if (names.length > skipped.size) this.tickets.sort(compareByReceivedAt);
  }

  private recordSize(file: string, bytes: number): void {
    this.sizes.set(file, bytes);
    this.bytes += bytes;
  }
}
