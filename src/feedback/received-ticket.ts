import { t } from '../core/messages.js';
import { isRecord } from '../core/records.js';
import { parseTicketCategory, parseTaskOutcome, type ReceivedTicket, type TicketContext } from './ticket.js';
import { SHORT_FIELDS } from './validate.js';

/**
 * Parses a ticket that a receiver accepted, from its file or a listing, and throws if `data` is not one. Lengths are
 * not validated again, because scrubbing changes them.
 */
export function parseReceivedTicket(data: unknown, file: string): ReceivedTicket {
  if (!isRecord(data) || !isRecord(data.context)) throw new Error(t('it is not a ticket'));
  const { title, body, redacted } = data;
  const category = parseTicketCategory(data.category);
  const time = typeof data.receivedAt === 'string' ? Date.parse(data.receivedAt) : NaN;
  if (!category) throw new Error(t('it has no known category'));
  if (typeof title !== 'string' || typeof body !== 'string') throw new Error(t('it has no title or no body'));
  if (Number.isNaN(time)) throw new Error(t('its receivedAt is not a time'));
  return {
    category,
    title,
    body,
    context: parseTicketContext(data.context),
    ...(typeof redacted === 'number' && redacted > 0 && { redacted }),
    receivedAt: new Date(time).toISOString(),
    file,
  };
}

function parseTicketContext(data: Record<string, unknown>): TicketContext {
  if (typeof data.skill !== 'string') throw new Error(t('it has no context.skill'));
  const context: TicketContext = { skill: data.skill };
  const outcome = parseTaskOutcome(data.outcome);
  if (outcome) context.outcome = outcome;
  if (data.helped != null) context.helped = [data.helped].flat().filter((item) => typeof item === 'string');
  for (const field of SHORT_FIELDS) {
    const value = data[field];
    if (typeof value === 'string') context[field] = value;
  }
  return context;
}
