import { randomBytes } from 'node:crypto';
import { accessSync, constants, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError, getErrorCode, getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { selectTickets } from '../query.js';
import { RequestError } from '../request-error.js';
import type { ReceivedTicket, Ticket, TicketQuery } from '../ticket.js';
import { TicketIndex } from './ticket-index.js';
import { isTemporaryTicketFile, serializeTicket, buildTicketFileName } from './ticket-file.js';

const DAY_MS = 24 * 60 * 60 * 1000;

export interface StoreLimits {
  maxFiles: number;
  maxMegabytes: number;
  /** 0 keeps tickets indefinitely. */
  retentionDays: number;
}

/** Stores one file per ticket. Other files are never changed or deleted. */
export class TicketStore {
  private readonly index: TicketIndex;

  constructor(
    private readonly directory: string,
    private readonly limits: StoreLimits,
    private readonly log: (message: string) => void,
  ) {
    this.index = new TicketIndex(directory, log);
    try {
      mkdirSync(directory, { recursive: true });
      accessSync(directory, constants.R_OK | constants.W_OK);
      for (const name of readdirSync(directory).filter(isTemporaryTicketFile))
        rmSync(path.join(directory, name), { force: true });
    } catch (error) {
      throw new CannotCheckError(
        t('Cannot keep tickets in {directory}: {cause}.', { directory, cause: getErrorMessage(error) }),
        t('Name a writable directory with --data or DATA_DIR.'),
      );
    }
    this.prune();
  }

  /** Stores `ticket`, and returns once it is durable on disk. */
  add(ticket: Ticket): { id: string; receivedAt: string } {
    const id = randomBytes(8).toString('hex');
    const receivedAt = new Date().toISOString();
    const received = { ...ticket, receivedAt, file: buildTicketFileName(receivedAt, ticket.context.skill, id) };
    const content = serializeTicket(received);
    if (!this.hasCapacity(content.length)) this.prune();
    if (!this.hasCapacity(content.length))
      throw this.createStorageFullError(t('FEEDBACK_MAX_FILES or FEEDBACK_MAX_MB is reached'));

    try {
      mkdirSync(this.directory, { recursive: true });
      writeFileAtomic(path.join(this.directory, received.file), content);
      this.index.add(received, content.length);
      return { id, receivedAt };
    } catch (error) {
      throw ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(getErrorCode(error) ?? '')
        ? this.createStorageFullError(t('the disk is full'))
        : error;
    }
  }

  /** Returns the tickets that match `query`, oldest first. */
  list(query: TicketQuery = {}): ReceivedTicket[] {
    this.prune();
    return selectTickets(this.index.tickets, query);
  }

  /** Refreshes the index, and deletes the tickets older than `retentionDays`. */
  prune(): void {
    this.index.refresh();
    if (this.limits.retentionDays === 0) return;
    const cutoffTime = Date.now() - this.limits.retentionDays * DAY_MS;
    const deletedFiles = new Set<string>();
    for (const { file, receivedAt } of this.index.tickets) {
      if (Date.parse(receivedAt) >= cutoffTime) break;
      try {
        rmSync(path.join(this.directory, file), { force: true });
        deletedFiles.add(file);
      } catch (error) {
        this.log(t('Could not delete {file}: {reason}.', { file, reason: getErrorMessage(error) }));
      }
    }
    this.index.remove(deletedFiles);
    if (deletedFiles.size > 0) {
      this.log(
        t(
          'Deleted {count, plural, one {# ticket} other {# tickets}} older than {days, plural, one {# day} other {# days}}.',
          { count: deletedFiles.size, days: this.limits.retentionDays },
        ),
      );
    }
  }

  private hasCapacity(bytes: number): boolean {
    return (
      this.index.tickets.length < this.limits.maxFiles &&
      this.index.bytes + bytes <= this.limits.maxMegabytes * 1024 * 1024
    );
  }

  private createStorageFullError(reason: string): RequestError {
    this.log(t('Refused a ticket: {reason}.', { reason }));
    return new RequestError('STORAGE_FULL', 'The receiver has no room for this ticket.');
  }
}
