import { once } from 'node:events';
import type { Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { CannotCheckError, getErrorCode, getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { TicketStore } from '../store/store.js';
import type { ReceivedTicket, TicketQuery } from '../ticket.js';
import { AccessControl } from './access-control.js';
import { createBoundedServer } from './http-server.js';
import { createRoutes } from './routes.js';
import { readReceiverSettings, type ReceiverSettings } from './settings.js';

const PRUNE_INTERVAL_MS = 10 * 60 * 1000;
const BACKLOG = 2048;
/** Linux allows 107 bytes and macOS 103; a longer path is silently truncated. */
const MAX_SOCKET_PATH_BYTES = process.platform === 'linux' ? 107 : 103;

/** Port 0 selects a free port. */
export type ListenAddress = { host?: string; port: number } | { socketPath: string };

export interface ReceiverOptions {
  dataDir: string;
  /** Default: a free port of 127.0.0.1. */
  listen?: ListenAddress;
  /** Omitted settings have the protocol's defaults. */
  settings?: Partial<ReceiverSettings>;
  /** Messages may contain file names, but never a ticket's text or a client's address. */
  log?: (message: string) => void;
}

export interface Receiver extends AsyncDisposable {
  /** The URL for posting tickets. On a Unix socket, its host is ignored. */
  url: string;
  /** Undefined on a Unix socket. */
  port: number | undefined;
  /** Returns the stored tickets, oldest first. Needs no token, and also works after `close`. */
  tickets: (query?: TicketQuery) => ReceivedTicket[];
  /** Completes the in-flight requests, then releases the port or socket. */
  close: () => Promise<void>;
}

export async function startReceiver(options: ReceiverOptions): Promise<Receiver> {
  const { dataDir: dataDirectory, listen = { port: 0 }, log = () => {} } = options;
  const settings = { ...readReceiverSettings({}), ...options.settings };
  const store = new TicketStore(dataDirectory, settings, log);
  const routes = createRoutes(store, new AccessControl(settings, log), log, settings.encoding);
  // The receiver may share its process with code that needs the native Request and Response, so they are not
  // overridden. hono's body limit copies the request, which must therefore be a native one too.
  const handleRequest = getRequestListener(
    ({ url, method, headers, body }, env) =>
      routes.fetch(new Request(url, { method, headers, body, duplex: 'half' }), env),
    { overrideGlobalObjects: false, hostname: 'localhost' },
  );
  const { server, drain } = createBoundedServer((request, response) => void handleRequest(request, response), settings);
  await startListening(server, listen);
  server.on('error', (error) => log(t('A connection failed: {reason}.', { reason: getErrorMessage(error) })));

  const pruneTimer = setInterval(() => {
    try {
      store.prune();
    } catch (error) {
      log(t('Could not prune {directory}: {reason}.', { directory: dataDirectory, reason: getErrorMessage(error) }));
    }
  }, PRUNE_INTERVAL_MS).unref();

  let closePromise: Promise<void> | undefined;
  const closeReceiver = (): Promise<void> => {
    clearInterval(pruneTimer);
    return (closePromise ??= drain());
  };
  return {
    ...getServerLocation(server),
    tickets: (query) => store.list(query),
    close: closeReceiver,
    [Symbol.asyncDispose]: closeReceiver,
  };
}

async function startListening(server: Server, address: ListenAddress): Promise<void> {
  const target =
    'socketPath' in address ? { path: address.socketPath } : { host: address.host || '127.0.0.1', port: address.port };
  try {
    if (Buffer.byteLength(target.path ?? '') > MAX_SOCKET_PATH_BYTES) throw new Error(t('the path is too long'));
    await once(server.listen({ ...target, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const reason = getErrorCode(error) === 'EADDRINUSE' ? t('it is already in use') : getErrorMessage(error);
    const addressText = target.path ?? `${target.host}:${target.port}`;
    throw new CannotCheckError(
      t('Cannot listen on {address}: {reason}.', { address: addressText, reason }),
      t('Choose another address or port.'),
    );
  }
}

function getServerLocation(server: Server): Pick<Receiver, 'url' | 'port'> {
  const address = server.address();
  if (address === null || typeof address === 'string') return { url: 'http://localhost/feedback', port: undefined };
  const host = address.family === 'IPv6' ? `[${address.address}]` : address.address;
  return { url: `http://${host}:${address.port}/feedback`, port: address.port };
}
