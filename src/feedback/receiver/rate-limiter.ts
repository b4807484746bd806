const WINDOW_MS = 60_000;
const MAX_KEYS = 10_000;

/** Limits events per key over the last minute. Beyond `MAX_KEYS`, the least recently used key is evicted. */
export class SlidingWindowLimiter {
  /** Event timestamps by key, ordered by each key's last event. */
  private readonly events = new Map<string, number[]>();

  /** A `limit` of 0 disables the limit. */
  constructor(
    private readonly limit: number,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** Returns the seconds until another event is allowed for `key`, or 0 if it is allowed now. */
  getRetryAfterSeconds(key: string): number {
    const oldestCountedTime = this.events.get(key)?.at(-this.limit);
    return oldestCountedTime === undefined
      ? 0
      : Math.max(0, Math.ceil((oldestCountedTime + WINDOW_MS - this.now()) / 1000));
  }

  record(key: string): void {
    if (this.limit === 0) return;
    const now = this.now();
    const timestamps = this.events.get(key) ?? [];
    timestamps.push(now);
    while (timestamps.length > this.limit || (timestamps[0] ?? now) <= now - WINDOW_MS) timestamps.shift();
    this.events.delete(key);
    this.events.set(key, timestamps);
    for (const leastRecentKey of this.events.keys()) {
      if (this.events.size <= MAX_KEYS) break;
      this.events.delete(leastRecentKey);
    }
  }
}
