import { RequestError } from './request-error.js';
import type { ReceivedTicket, TicketQuery } from './ticket.js';

const ISO_TIME_PATTERN = /^(\d{4}-\d\d-\d\d)(?:T(\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+ -]\d\d:\d\d)?)?$/;

/** Parses the query parameters of a URL or of command-line flags. */
export function parseTicketQuery({ skill, since, limit }: Partial<Record<keyof TicketQuery, string>>): TicketQuery {
  if (limit && !/^[1-9]\d{0,8}$/.test(limit)) {
    throw new RequestError('VALIDATION_ERROR', 'limit: expected a whole number, 1 or more');
  }
  return {
    skill: skill || undefined,
    since: since ? parseTime(since) : undefined,
    limit: limit ? Number(limit) : undefined,
  };
}

function parseTime(text: string): Date {
  const [, day, timeOfDay = '00:00', zone = 'Z'] = ISO_TIME_PATTERN.exec(text) ?? [];
  // An offset's plus sign, unescaped in a URL, arrives as a space.
  const time = new Date(`${day}T${timeOfDay}${zone.replace(' ', '+')}`);
  // Date would read 30 February as a day in March.
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) return time;
  throw new RequestError(
    'VALIDATION_ERROR',
    'since: expected a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z',
  );
}

/**
 * Returns the `tickets` that match `query`. Input and output are sorted oldest first. Iteration starts at the newest,
 * so a narrow query stops early.
 */
export function selectTickets(tickets: readonly ReceivedTicket[], query: TicketQuery): ReceivedTicket[] {
  const { skill, limit = Infinity } = query;
  const since = query.since?.toISOString() ?? '';
  const selected: ReceivedTicket[] = [];
  for (let index = tickets.length - 1; selected.length < limit; index--) {
    const ticket = tickets[index];
    if (!ticket || ticket.receivedAt < since) break;
    if (skill === undefined || ticket.context.skill === skill) selected.push(ticket);
  }
  return selected.reverse();
}

export function compareByReceivedAt(a: ReceivedTicket, b: ReceivedTicket): number {
  return a.receivedAt < b.receivedAt ? -1 : Number(a.receivedAt > b.receivedAt);
}
