import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';

export const BIN = path.resolve(import.meta.dirname, '../../bin/run.js');

/** One measurement. It meets its target if `ratio` is at most `target`. */
export interface BenchmarkResult {
  /** What was measured. */
  label: string;
  ratio: number;
  target: number;
  /** The denominator of `ratio`. */
  baseline: string;
  detail?: string;
}

interface ProcessOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** The exit statuses that do not throw. */
  statuses?: number[];
}

/**
 * Runs `executable` and returns its stdout. It inherits only PATH, since some variables slow Node's start severalfold.
 */
export async function runProcess(
  executable: string,
  args: string[],
  { cwd, env = {}, statuses = [0] }: ProcessOptions = {},
): Promise<string> {
  const child = spawn(executable, args, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  if (!statuses.includes(status)) throw new Error(`${args.join(' ')} exited with ${status}: ${Buffer.concat(stderr)}`);
  return Buffer.concat(stdout).toString();
}

export const runEmptyNode = (): Promise<string> => runProcess(process.execPath, ['-e', '0']);

/**
 * Returns the median milliseconds of each job. The jobs are interleaved, so that a load spike affects all of them.
 * `rounds` timed rounds follow one that warms the file cache.
 */
export async function measureMedianTimes<const Jobs extends (() => Promise<unknown>)[]>(
  jobs: Jobs,
  rounds = 9,
): Promise<{ [Index in keyof Jobs]: number }> {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      if (round > 0) times[index]!.push(performance.now() - start);
    }
  }
  return times.map((samples) => samples.sort((a, b) => a - b)[samples.length >> 1]) as {
    [Index in keyof Jobs]: number;
  };
}
