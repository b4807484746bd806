import { refreshCsv } from './csv-file.js';

/** The delay after a rebuild, as a multiple of its duration. Rebuilds then take about 2% of a run of any size. */
const DELAY_FACTOR = 50;

/** Keeps results.csv current during a run. A rebuild reads every result, so it is throttled. */
export class CsvUpdater {
  private timer: NodeJS.Timeout | undefined;
  private rebuilding: Promise<void> = Promise.resolve();
  private nextRebuildAt = 0;

  constructor(
    private readonly outputDirectory: string,
    private readonly onNotice?: (text: string) => void,
  ) {}

  /** Rebuilds now if the delay has elapsed; otherwise schedules one rebuild for the end of the delay. */
  async requestRebuild(): Promise<void> {
    await this.rebuilding;
    const delayMs = this.nextRebuildAt - performance.now();
    if (delayMs <= 0) return this.rebuild();
    this.timer ??= setTimeout(() => void this.rebuild(), delayMs).unref();
  }

  /** Cancels a scheduled rebuild, and waits for one in progress. */
  stop(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.rebuilding;
  }

  private rebuild(): Promise<void> {
    this.rebuilding = this.stop().then(async () => {
      const startedAt = performance.now();
      await refreshCsv(this.outputDirectory, this.onNotice);
      this.nextRebuildAt = performance.now() + DELAY_FACTOR * (performance.now() - startedAt);
    });
    return this.rebuilding;
  }
}
