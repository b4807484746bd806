// Runs every benchmark in this directory, or those named in the arguments. Each exports
// `runBenchmark(scratchDirectory)`, which returns its results.
import { globSync, mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { BenchmarkResult } from './support/measure.ts';

interface Benchmark {
  runBenchmark: (scratchDirectory: string) => Promise<BenchmarkResult[]>;
}

const SUFFIX = '.bench.ts';
const available = globSync(`*${SUFFIX}`, { cwd: import.meta.dirname })
  .sort()
  .map((file) => file.slice(0, -SUFFIX.length));
const selected = process.argv.length > 2 ? process.argv.slice(2) : available;

for (const name of selected) {
  if (!available.includes(name)) {
    console.error(`There is no benchmark "${name}". Choose from: ${available.join(', ')}.`);
    process.exit(2);
  }
  using scratchDirectory = mkdtempDisposableSync(path.join(tmpdir(), 'bxshef-bench-'));
  const { runBenchmark }: Benchmark = await import(`./${name}${SUFFIX}`);
  for (const { label, ratio, target, baseline, detail } of await runBenchmark(scratchDirectory.path)) {
    const meetsTarget = ratio <= target;
    if (!meetsTarget) process.exitCode = 1;
    const figure = `${ratio.toFixed(2)} times ${baseline}, target ${target}`;
    console.log(`${meetsTarget ? 'ok  ' : 'MISS'} ${name}: ${label}: ${figure}${detail ? ` (${detail})` : ''}`);
  }
}
