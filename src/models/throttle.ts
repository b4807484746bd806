import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { t } from '../core/messages.js';
import { combineSignals } from '../core/signals.js';
import { ModelError } from './errors.js';

export interface ThrottleOptions {
  concurrency: number;
  retries: number;
  timeoutSeconds: number;
}

const INITIAL_BACKOFF_MS = 400;
const MAX_BACKOFF_MS = 20_000;
const MAX_RETRY_AFTER_MS = 5 * 60_000;
const MAX_UNCOUNTED_RETRIES = 20;

/**
 * Coordinates the retries of all calls to one endpoint. An SDK retries each call independently, so the others sustain
 * the load that caused the failure. Here `Retry-After` pauses every call, and the concurrency halves and then increases
 * additively.
 */
export class Throttle {
  private readonly queue: PQueue;
  private pausedUntil = 0;
  private successes = 0;
  private successesAtLastChange = 0;
  /** Counts concurrency decreases, so that concurrent calls which fail together cause only one. */
  private slowdowns = 0;

  constructor(private readonly options: ThrottleOptions) {
    this.queue = new PQueue({ concurrency: options.concurrency });
  }

  /**
   * Queues `attempt` and retries it after transient failures. `attempt` must settle promptly when its signal aborts.
   */
  async run<T>(attempt: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    for (let attemptCount = 0, failures = 0; ; attemptCount++) {
      const successesBefore = this.successes;
      try {
        return await this.queue.add(() => this.runAttempt(attempt, signal), { priority: attemptCount });
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof ModelError) || error.kind === 'setup' || error.kind === 'request') throw error;
        // A 429 while other calls succeed is contention for the rate limit, so it does not count against `retries`.
        const lostRateLimitRace =
          error.status === 429 && this.successes > successesBefore && attemptCount < MAX_UNCOUNTED_RETRIES;
        if (!lostRateLimitRace && ++failures > this.options.retries) throw error;
        if (error.kind !== 'answer' && error.retryAfterMs === undefined)
          await sleepAbortably(computeBackoffMs(failures), signal);
      }
    }
  }

  private async runAttempt<T>(attempt: (signal: AbortSignal) => Promise<T>, signal?: AbortSignal): Promise<T> {
    while (performance.now() < this.pausedUntil) await sleepAbortably(this.pausedUntil - performance.now(), signal);
    signal?.throwIfAborted();
    const slowdowns = this.slowdowns;
    try {
      const result = await runWithTimeout(attempt, this.options.timeoutSeconds, signal);
      this.increaseConcurrency();
      return result;
    } catch (error) {
      if (error instanceof ModelError && (error.kind === 'busy' || error.kind === 'outage')) {
        // An endpoint that has never answered is down, not overloaded. Lower concurrency would only delay the error.
        const isOverloaded = error.kind === 'busy' || this.successes > 0;
        if (isOverloaded && slowdowns === this.slowdowns) this.decreaseConcurrency();
        this.pause(error);
      }
      throw error;
    }
  }

  private pause({ retryAfterMs = 0, message }: ModelError): void {
    if (retryAfterMs > MAX_RETRY_AFTER_MS) {
      const cause = t('{message}; it asks to wait {minutes} minutes.', {
        message,
        minutes: Math.ceil(retryAfterMs / 60_000),
      });
      throw new ModelError('setup', cause, { nextStep: t('Run the command again after that time.') });
    }
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + retryAfterMs);
  }

  private decreaseConcurrency(): void {
    this.slowdowns++;
    this.successesAtLastChange = this.successes;
    this.queue.concurrency = Math.ceil(this.queue.concurrency / 2);
  }

  private increaseConcurrency(): void {
    const successesSinceChange = ++this.successes - this.successesAtLastChange;
    if (this.queue.concurrency >= this.options.concurrency || successesSinceChange < 2 * this.queue.concurrency + 2)
      return;
    this.successesAtLastChange = this.successes;
    this.queue.concurrency++;
  }
}

function computeBackoffMs(failures: number): number {
  return Math.min(MAX_BACKOFF_MS, INITIAL_BACKOFF_MS * 2 ** (failures - 1)) * (1 + Math.random() / 4);
}

async function sleepAbortably(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal: signal && AbortSignal.any([signal]) }).catch(() =>
    signal?.throwIfAborted(),
  );
}

/** Runs `attempt` with a timeout that covers the response body too: a gateway may send its headers and then stall. */
async function runWithTimeout<T>(
  attempt: (signal: AbortSignal) => Promise<T>,
  seconds: number,
  signal?: AbortSignal,
): Promise<T> {
  const timeoutController = new AbortController();
  const timer = setTimeout(() => timeoutController.abort(), seconds * 1000);
  try {
    return await attempt(combineSignals(signal, timeoutController.signal));
  } catch (error) {
    throw timeoutController.signal.aborted
      ? new ModelError('outage', t('Timed out: no answer in {seconds} s', { seconds }))
      : error;
  } finally {
    clearTimeout(timer);
  }
}
