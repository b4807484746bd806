import { CannotCheckError } from '../../core/errors.js';
import { describeConnectionError } from '../../core/http.js';
import { t } from '../../core/messages.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson, isRecord } from '../../core/records.js';
import { getTrustAdvice } from '../../core/trust.js';
import { toPrintableLine } from '../../output/terminal.js';
import { compareByReceivedAt, selectTickets } from '../query.js';
import { parseReceivedTicket } from '../received-ticket.js';
import { type ReceivedTicket, type Ticket, type TicketQuery } from '../ticket.js';
import type { ReceiverEndpoint } from './endpoint.js';

const SEND_TIMEOUT_MS = 30_000;
const READ_TIMEOUT_MS = 120_000;

/** `refused` is a rejection of this ticket. An error that would affect any ticket is thrown instead. */
export type TicketDelivery = { id: string; refused?: undefined } | { refused: string };

interface ReceiverResponse {
  response: Response;
  /** Undefined when the body is not JSON. */
  json: unknown;
}

export async function postTicket(endpoint: ReceiverEndpoint, ticket: Ticket): Promise<TicketDelivery> {
  const reply = await sendRequest(endpoint, SEND_TIMEOUT_MS, JSON.stringify(ticket));
  const { response, json } = reply;
  // A proxy's login page has status 200 too, and must not be taken for an acknowledgement.
  if (response.ok && isRecord(json) && json.success === true) {
    const id = isRecord(json.data) ? json.data.id : undefined;
    return { id: typeof id === 'string' || typeof id === 'number' ? toPrintableLine(String(id), 200) : t('no id') };
  }
  // A web server's own 400 (plain HTTP to a TLS port) is unrelated to the ticket.
  const isInvalid = response.status === 400 && toRecordOrEmpty(json).success === false;
  if (isInvalid || response.status === 413) return { refused: describeResponse(t('the receiver'), reply) };
  throw createResponseError(endpoint, reply, 'BXSHEF_FEEDBACK_TOKEN');
}

export async function fetchTickets(
  endpoint: ReceiverEndpoint,
  query: TicketQuery,
): Promise<{ tickets: ReceivedTicket[]; unreadable: number }> {
  const url = new URL(endpoint.url);
  if (url.pathname === '/') url.pathname = '/feedback';
  if (query.skill) url.searchParams.set('skill', query.skill);
  if (query.since) url.searchParams.set('since', query.since.toISOString());
  if (query.limit) url.searchParams.set('limit', String(query.limit));
  const reply = await sendRequest({ ...endpoint, url }, READ_TIMEOUT_MS);
  if (!reply.response.ok || !Array.isArray(reply.json))
    throw createResponseError(endpoint, reply, 'FEEDBACK_READ_TOKEN');
  const tickets = reply.json.flatMap((item: unknown) => {
    try {
      return [parseReceivedTicket(item, isRecord(item) && typeof item.file === 'string' ? item.file : '')];
    } catch {
      return [];
    }
  });
  // Older receivers ignore `since` and `limit`.
  return {
    tickets: selectTickets(tickets.sort(compareByReceivedAt), query),
    unreadable: reply.json.length - tickets.length,
  };
}

async function sendRequest(
  { url, token, fetch }: ReceiverEndpoint,
  timeoutMs: number,
  body?: string,
): Promise<ReceiverResponse> {
  try {
    const response = await fetch(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        ...(body !== undefined && { 'Content-Type': 'application/json' }),
        // A header value is a byte string: send the same bytes as curl does.
        ...(token && { Authorization: `Bearer ${Buffer.from(token).toString('latin1')}` }),
      },
      body,
      signal: AbortSignal.timeout(timeoutMs),
    });
    return { response, json: tryParseJson(await response.text()) };
  } catch (error) {
    const { reason, nextStep } = describeConnectionError(error);
    throw new CannotCheckError(
      t('No answer from {url}: {reason}.', { url: formatUrlWithoutQuery(url), reason }),
      nextStep ?? t('Check the URL and that the receiver runs, then try again.'),
    );
  }
}

function createResponseError(
  { url, isTokenWithheld }: ReceiverEndpoint,
  reply: ReceiverResponse,
  tokenVariable: string,
): CannotCheckError {
  const { status, headers } = reply.response;
  const nextSteps: Record<number, string> = {
    401: isTokenWithheld
      ? `${t('{variable} was not sent, because the config that names this URL is not trusted.', { variable: tokenVariable })} ${getTrustAdvice()}`
      : t("Set {variable} to the receiver's token.", { variable: tokenVariable }),
    403: t('See "Reading" in feedback/README.md for who is allowed.'),
    429: t('Try again in {seconds} seconds.', { seconds: Number(headers.get('retry-after')) || 60 }),
  };
  const location = headers.get('location');
  const defaultAdvice =
    status >= 500
      ? t("Try again later, or tell the receiver's owner.")
      : t('Check the URL: it usually ends in /feedback.');
  return new CannotCheckError(
    `${describeResponse(formatUrlWithoutQuery(url), reply)}.`,
    nextSteps[status] ??
      (location ? t('If you trust {url}, use that URL.', { url: toPrintableLine(location, 200) }) : defaultAdvice),
  );
}

function describeResponse(responder: string, { response: { status }, json }: ReceiverResponse): string {
  const message = toOptionalString(toRecordOrEmpty(toRecordOrEmpty(json).error).message);
  if (message === undefined)
    return t('{who} answered {status}, not in the feedback protocol', { who: responder, status });
  return t('{who} answered {status}: {message}', {
    who: responder,
    status,
    message: toPrintableLine(message, 500).replace(/\.$/, ''),
  });
}

/** Omits the query, which may contain a key. */
function formatUrlWithoutQuery(url: URL): string {
  return url.origin + url.pathname;
}
