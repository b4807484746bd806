export const CATEGORIES = ['BUG', 'SUGGESTION', 'DOCS', 'CHAT', 'BOTS', 'OTHER'] as const;
export const OUTCOMES = ['done', 'partial', 'failed'] as const;

export const MAX_REQUEST_BYTES = 64 * 1024;
export const MAX_TITLE_LENGTH = 200;

export type TicketCategory = (typeof CATEGORIES)[number];
export type TaskOutcome = (typeof OUTCOMES)[number];

export interface TicketContext {
  skill: string;
  outcome?: TaskOutcome;
  helped?: string[];
  agent?: string;
  version?: string;
  main?: string;
}

export interface Ticket {
  category: TicketCategory;
  title: string;
  body: string;
  context: TicketContext;
  /** The number of redactions; absent if there were none. */
  redacted?: number;
}

/** A ticket as a receiver lists it. */
export interface ReceivedTicket extends Ticket {
  /** ISO 8601, in UTC. */
  receivedAt: string;
  file: string;
}

export interface TicketQuery {
  skill?: string;
  /** Only tickets received at or after this time. */
  since?: Date;
  /** The maximum number of tickets; the newest are selected. */
  limit?: number;
}

export function parseTicketCategory(value: unknown): TicketCategory | undefined {
  return CATEGORIES.find((category) => typeof value === 'string' && category === value.trim().toUpperCase());
}

export function parseTaskOutcome(value: unknown): TaskOutcome | undefined {
  return OUTCOMES.find((outcome) => typeof value === 'string' && outcome === value.trim().toLowerCase());
}

/** Truncates `text` to `maxLength` code points, the last being `…` if any were removed. */
export function truncateWithEllipsis(text: string, maxLength: number): string {
  // A code point is at most two UTF-16 code units, so this slice is long enough.
  const characters = [...text.slice(0, 2 * maxLength + 1)];
  return characters.length <= maxLength ? text : `${characters.slice(0, maxLength - 1).join('')}…`;
}
