import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { RequestError } from '../request-error.js';
import { ClientIdentifier, isLocalRequest } from './client-address.js';
import { SlidingWindowLimiter } from './rate-limiter.js';
import type { ReceiverSettings } from './settings.js';

const GLOBAL_LIMIT_KEY = '*';

/** Enforces authentication and rate limits. Each method throws `RequestError` to deny a request. */
export class AccessControl {
  private readonly clients: ClientIdentifier;
  private readonly perAddressLimiter: SlidingWindowLimiter;
  private readonly totalLimiter: SlidingWindowLimiter;
  private readonly authFailureLimiter: SlidingWindowLimiter;

  constructor(
    private readonly settings: ReceiverSettings,
    log: (message: string) => void,
  ) {
    this.clients = new ClientIdentifier(settings.trustProxy, log);
    this.perAddressLimiter = new SlidingWindowLimiter(settings.ratePerAddress);
    this.totalLimiter = new SlidingWindowLimiter(settings.rateTotal);
    this.authFailureLimiter = new SlidingWindowLimiter(settings.authFailures);
  }

  async checkSendAccess(request: IncomingMessage): Promise<void> {
    const client = await this.clients.resolveClientKey(request);
    if (this.settings.sendToken !== undefined) this.checkToken(request, client, this.settings.sendToken);
    // Rejected requests are not counted, so one address cannot exhaust the total limit.
    throwIfRateLimited(
      Math.max(
        this.perAddressLimiter.getRetryAfterSeconds(client),
        this.totalLimiter.getRetryAfterSeconds(GLOBAL_LIMIT_KEY),
      ),
    );
    this.perAddressLimiter.record(client);
    this.totalLimiter.record(GLOBAL_LIMIT_KEY);
  }

  async checkReadAccess(request: IncomingMessage): Promise<void> {
    const { readToken, readRemote } = this.settings;
    if (readToken === undefined) throw new RequestError('FORBIDDEN', 'Reading is off: FEEDBACK_READ_TOKEN is not set.');
    if (!readRemote && !isLocalRequest(request)) {
      throw new RequestError('FORBIDDEN', "Tickets can be read only on the receiver's own machine, with no proxy.");
    }
    this.checkToken(request, await this.clients.resolveClientKey(request), readToken);
  }

  private checkToken(request: IncomingMessage, client: string, expected: string): void {
    // The correct token is rate-limited too: otherwise the response would still reveal whether a guess is correct.
    throwIfRateLimited(this.authFailureLimiter.getRetryAfterSeconds(client));
    const receivedToken = /^Bearer +(.*)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
    // Node decodes header bytes as Latin-1. Digests have a fixed length, so the token's length does not leak.
    if (timingSafeEqual(computeSha256(Buffer.from(receivedToken, 'latin1')), computeSha256(Buffer.from(expected))))
      return;
    this.authFailureLimiter.record(client);
    throw new RequestError('UNAUTHORIZED', 'The token in "Authorization: Bearer" is missing or wrong.', {
      'WWW-Authenticate': 'Bearer',
    });
  }
}

function throwIfRateLimited(retryAfterSeconds: number): void {
  if (retryAfterSeconds === 0) return;
  throw new RequestError('RATE_LIMITED', `Too many requests; try again in ${retryAfterSeconds} s.`, {
    'Retry-After': `${retryAfterSeconds}`,
  });
}

function computeSha256(bytes: Buffer): Buffer {
  return createHash('sha256').update(bytes).digest();
}
