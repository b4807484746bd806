// Measures the harness's overhead for a task, on the practice portal and in a project. The reference solver adds no
// time.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { BIN, runEmptyNode, measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';

const EXAMPLE = path.resolve(import.meta.dirname, '../example');
/** The review is left out: it needs no portal. */
const TASKS = ['1', '2', '3', '4', '5'];
const TARGET_MS = 5000;
const PROJECT_FILES = 500;
const PROJECT_TASKS = 2;
const PROJECT_TARGET_MS = 1000;

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const createStandJob =
    (...args: string[]): (() => Promise<string>) =>
    () =>
      runProcess(process.execPath, [BIN, 'stand', ...args], { cwd: EXAMPLE });
  const [totalTime, verify, node] = await measureMedianTimes(
    [
      createStandJob('run', '--solver', 'reference', '--only', TASKS.join(','), '--out', scratchDirectory),
      createStandJob('verify', 'solutions/1'),
      runEmptyNode,
    ],
    3,
  );
  const project = await measureProject(scratchDirectory);
  const task = totalTime / TASKS.length;
  const label = "a task of the example, with its share of the portal's start";
  return [
    {
      label,
      ratio: task / TARGET_MS,
      target: 1,
      baseline: 'the aim of 5 s',
      detail: `${task.toFixed(0)} ms; Node starts in ${node.toFixed(0)} ms`,
    },
    {
      label,
      ratio: task / verify,
      target: 2,
      baseline: 'stand verify of one module',
      detail: `${task.toFixed(0)} ms against ${verify.toFixed(0)} ms`,
    },
    project,
  ];
}

/**
 * Measures the example project, enlarged to a realistic size so that copying, diffing and finding guesses contribute.
 */
async function measureProject(scratchDirectory: string): Promise<BenchmarkResult> {
  const cwd = path.join(scratchDirectory, 'project');
  cpSync(path.join(EXAMPLE, 'project'), cwd, { recursive: true });
  const model = readFileSync(path.join(cwd, 'money/src/Money.php'), 'utf8');
  for (let index = 0; index < PROJECT_FILES; index++) {
    const directory = path.join(cwd, `shop/src/Part${index % 25}`);
    mkdirSync(directory, { recursive: true });
    writeFileSync(
      path.join(directory, `Amount${index}.php`),
      model.replace('Acme\\Money', 'Shop').replace('class Money', `class Amount${index}`),
    );
  }
  let runCount = 0;
  const buildArguments = (): string[] => [
    BIN,
    'stand',
    'run',
    '--solver',
    'reference',
    '--out',
    path.join(scratchDirectory, `out-${runCount++}`),
  ];
  const [totalTime] = await measureMedianTimes([() => runProcess(process.execPath, buildArguments(), { cwd })], 3);
  const task = totalTime / PROJECT_TASKS;
  return {
    label: `a task in a project of ${PROJECT_FILES} PHP files, with its two commands and its share of the start`,
    ratio: task / PROJECT_TARGET_MS,
    target: 1,
    baseline: 'the aim of 1 s',
    detail: `${task.toFixed(0)} ms`,
  };
}
