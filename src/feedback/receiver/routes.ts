import type { HttpBindings } from '@hono/node-server';
import { Hono, type Context, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getErrorMessage } from '../../core/errors.js';
import { runInEnglish, t } from '../../core/messages.js';
import { parseTicketQuery } from '../query.js';
import { RequestError } from '../request-error.js';
import { scrubTicket } from '../scrub/scrub.js';
import type { TicketStore } from '../store/store.js';
import { formatFeedbackMarkdown } from '../summary/markdown.js';
import { summarizeTickets } from '../summary/summarize.js';
import { MAX_REQUEST_BYTES, type ReceivedTicket } from '../ticket.js';
import { validateTicket } from '../validate.js';
import { parseBody } from './body.js';
import { rejectReplacedText, UnknownEncodingError } from './charset.js';
import type { AccessControl } from './access-control.js';

const TICKETS_PER_CHUNK = 200;
const READ_HEADERS = { 'Cache-Control': 'no-store', 'X-Content-Type-Options': 'nosniff' };

type RouteEnv = { Bindings: HttpBindings };

/**
 * Creates the routes of the feedback protocol. `encoding` applies to a body that is not UTF-8 and declares no charset.
 */
export function createRoutes(
  store: TicketStore,
  accessControl: AccessControl,
  log: (message: string) => void,
  encoding?: string,
): Hono<RouteEnv> {
  const app = new Hono<RouteEnv>({ strict: false });

  const listRequestedTickets = async (context: Context<RouteEnv>): Promise<ReceivedTicket[]> => {
    await accessControl.checkReadAccess(context.env.incoming);
    return store.list(parseTicketQuery(context.req.query()));
  };

  app.get('/health', (context) => context.json({ ok: true }));

  const checkSendAccess: MiddlewareHandler<RouteEnv> = async (context, next) => {
    await accessControl.checkSendAccess(context.env.incoming);
    await next();
  };
  const limitBody = bodyLimit({
    maxSize: MAX_REQUEST_BYTES,
    onError: (context) =>
      createErrorResponse(
        context,
        new RequestError('TOO_LARGE', `The request is over ${MAX_REQUEST_BYTES / 1024} KB.`),
      ),
  });

  app.post('/feedback', checkSendAccess, limitBody, async (context) => {
    const bytes = Buffer.from(await context.req.arrayBuffer());
    const input = await parseBody(bytes, context.req.header('content-type'), encoding);
    // The response goes to another user's agent, so it is in English whatever the operator's locale.
    const validated = runInEnglish(() => validateTicket(input));
    rejectReplacedText(validated);
    const ticket = scrubTicket(validated);
    const { id, receivedAt } = store.add(ticket);
    const data = { id, category: ticket.category, title: ticket.title, status: 'NEW', createdAt: receivedAt };
    return context.json({ success: true, data }, 201);
  });

  app.get('/feedback', async (context) =>
    context.body(createJsonArrayStream(await listRequestedTickets(context)), 200, {
      ...READ_HEADERS,
      'Content-Type': 'application/json; charset=utf-8',
    }),
  );

  app.get('/feedback.md', async (context) =>
    context.body(formatFeedbackMarkdown(summarizeTickets(await listRequestedTickets(context))), 200, {
      ...READ_HEADERS,
      'Content-Type': 'text/markdown; charset=utf-8',
    }),
  );

  app.notFound((context) =>
    createErrorResponse(context, new RequestError('NOT_FOUND', 'No such route. Tickets go to POST /feedback.')),
  );

  app.onError((error, context) => {
    // The sender may not retry, so the operator is notified too.
    if (error instanceof UnknownEncodingError)
      log(
        t(
          'Refused a ticket that is not UTF-8. To accept such tickets, set --encoding or FEEDBACK_ENCODING, such as windows-1251.',
        ),
      );
    if (error instanceof RequestError) return createErrorResponse(context, error);
    if (context.env.incoming.readableAborted)
      return createErrorResponse(context, new RequestError('VALIDATION_ERROR', 'The request broke off.'));
    log(t('A request failed: {reason}.', { reason: getErrorMessage(error) }));
    return createErrorResponse(
      context,
      new RequestError('INTERNAL_ERROR', 'The receiver failed; its log has the cause.'),
    );
  });

  return app;
}

function createErrorResponse(context: Context, { code, message, status, headers }: RequestError): Response {
  return context.json({ success: false, error: { code, message } }, status, headers);
}

/** Streams `tickets` as a JSON array in chunks, so that a full store is never duplicated in memory as one string. */
function createJsonArrayStream(tickets: readonly ReceivedTicket[]): ReadableStream<Uint8Array> {
  let start = 0;
  return new ReadableStream({
    pull(controller) {
      const end = start + TICKETS_PER_CHUNK;
      const items = JSON.stringify(tickets.slice(start, end)).slice(1, -1);
      const isLast = end >= tickets.length;
      controller.enqueue(Buffer.from(`${start === 0 ? '[' : ','}${items}${isLast ? ']' : ''}`));
      if (isLast) controller.close();
      start = end;
    },
  });
}
