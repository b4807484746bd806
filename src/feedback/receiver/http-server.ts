import { createServer, type RequestListener, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { toClientKey } from './client-address.js';
import type { ReceiverSettings } from './settings.js';

const MAX_CONNECTIONS = 4096;
const MAX_CONNECTIONS_PER_ADDRESS = 64;
const CONNECTION_CHECK_INTERVAL_MS = 250;

export interface BoundedServer {
  server: Server;
  /** Stops accepting connections, and resolves when the in-flight requests have completed or timed out. */
  drain: () => Promise<void>;
}

/**
 * Creates an HTTP server with timeouts and connection limits, so that slow, idle or numerous clients cannot exhaust it.
 */
export function createBoundedServer(listener: RequestListener, settings: ReceiverSettings): BoundedServer {
  const { requestTimeoutMs } = settings;
  const server = createServer(
    {
      requestTimeout: requestTimeoutMs,
      headersTimeout: Math.ceil(requestTimeoutMs / 3),
      connectionsCheckingInterval: CONNECTION_CHECK_INTERVAL_MS,
    },
    listener,
  );
  server.maxConnections = MAX_CONNECTIONS;
  // The socket timeout covers a client that stops reading the response.
  server.timeout = 2 * requestTimeoutMs;
  // Behind a proxy, all connections come from the proxy's address.
  if (settings.trustProxy === undefined) limitConnectionsPerAddress(server);

  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  const drainConnections = async (): Promise<void> => {
    // When the server closes, Node closes idle connections only once, and stops enforcing its timeouts.
    const idleCheckTimer = setInterval(() => {
      server.closeIdleConnections();
      for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
    }, CONNECTION_CHECK_INTERVAL_MS);
    const deadlineTimer = setTimeout(() => server.closeAllConnections(), requestTimeoutMs);
    server.prependListener('request', (_request, response) => response.setHeader('Connection', 'close'));
    await new Promise((resolve) => server.close(resolve));
    clearInterval(idleCheckTimer);
    clearTimeout(deadlineTimer);
  };
  return { server, drain: drainConnections };
}

function limitConnectionsPerAddress(server: Server): void {
  const counts = new Map<string, number>();
  server.on('connection', (socket) => {
    const { remoteAddress, localAddress } = socket;
    if (remoteAddress === undefined || remoteAddress === localAddress) return;
    const key = toClientKey(remoteAddress);
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    socket.once('close', () => {
      const remainingCount = (counts.get(key) ?? 1) - 1;
      if (remainingCount === 0) counts.delete(key);
      else counts.set(key, remainingCount);
    });
    if (count > MAX_CONNECTIONS_PER_ADDRESS) socket.destroy();
  });
}
