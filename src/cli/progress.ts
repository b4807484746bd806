export interface ProgressBar {
  update: (done: number, total: number) => void;
  /** Erases the bar. Call it before anything else is printed. */
  stop: () => void;
}

/** Returns a bar on stderr if that is a terminal, and a no-op otherwise. */
export async function createProgressBar(label: string): Promise<ProgressBar> {
  if (!process.stderr.isTTY) return { update: () => {}, stop: () => {} };
  const { default: progress } = await import('cli-progress');
  const bar = new progress.SingleBar({
    format: `${label} [{bar}] {value}/{total}`,
    stream: process.stderr,
    clearOnComplete: true,
    // By default the library disables line wrapping and handles SIGINT itself.
    linewrap: true,
    gracefulExit: false,
  });
  return {
    update(done, total) {
      if (!bar.isActive) bar.start(total, done);
      bar.setTotal(total);
      bar.update(done);
    },
    stop: () => bar.stop(),
  };
}
