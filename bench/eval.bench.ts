import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { BIN, measureMedianTimes, runProcess, type BenchmarkResult } from './support/measure.ts';

const CALLS = 300;
const CONCURRENCY = 16;
const RESPONSE_DELAY_MS = 200;
const FLOOR_MS = Math.ceil(CALLS / CONCURRENCY) * RESPONSE_DELAY_MS;
const BYTES_PER_TOKEN = 4;
const SMALL_PHRASE_COUNT = 2100;
const SCALE_FACTOR = 4;

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  return [...(await measureCalls(scratchDirectory)), await measureWordMatching(scratchDirectory)];
}

async function measureCalls(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const cwd = writeSkills(path.join(scratchDirectory, 'calls'), 20, CALLS);
  const choices = [{ message: { tool_calls: [{ function: { name: 'skill-0' } }] }, finish_reason: 'tool_calls' }];
  const server = createServer((request, response) => {
    const usage = { prompt_tokens: Math.ceil(Number(request.headers['content-length']) / BYTES_PER_TOKEN) };
    response.setHeader('content-type', 'application/json');
    request
      .resume()
      .on('end', () => setTimeout(() => response.end(JSON.stringify({ choices, usage })), RESPONSE_DELAY_MS));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
    const args = ['--url', url, '--concurrency', String(CONCURRENCY)];
    const cachedArgs = [...args, '--cache-dir', 'cache'];
    await runEval(cwd, cachedArgs, CALLS, CALLS);
    const [fresh, cached] = await measureMedianTimes(
      [() => runEval(cwd, args, CALLS, CALLS), () => runEval(cwd, cachedArgs, CALLS, 0)],
      3,
    );
    const createResult = (label: string, time: number, target: number): BenchmarkResult => ({
      label,
      ratio: time / FLOOR_MS,
      target,
      baseline: `the ${FLOOR_MS / 1000} s floor`,
      detail: `${Math.round(time)} ms`,
    });
    return [
      createResult(`${CALLS} calls of ${RESPONSE_DELAY_MS} ms, ${CONCURRENCY} at once`, fresh, 1.15),
      createResult('the same from the cache', cached, 0.25),
    ];
  } finally {
    server.close();
  }
}

async function measureWordMatching(scratchDirectory: string): Promise<BenchmarkResult> {
  const createJob = (count: number): (() => Promise<void>) => {
    const cwd = writeSkills(path.join(scratchDirectory, `words-${count}`), 200, count);
    return () => runEval(cwd, ['--provider', 'offline'], count, 0);
  };
  const [smallTime, largeTime] = await measureMedianTimes(
    [createJob(SMALL_PHRASE_COUNT), createJob(SMALL_PHRASE_COUNT * SCALE_FACTOR)],
    3,
  );
  return {
    label: `word matching, ${SMALL_PHRASE_COUNT * SCALE_FACTOR} phrases against 200 skills`,
    ratio: largeTime / smallTime,
    target: SCALE_FACTOR,
    baseline: `${SMALL_PHRASE_COUNT} phrases`,
    detail: `${Math.round(largeTime)} ms and ${Math.round(smallTime)} ms`,
  };
}

/** Runs eval, and throws unless it made the expected numbers of `trials` and `requests`. */
async function runEval(cwd: string, args: string[], trials: number, requests: number): Promise<void> {
  const result = JSON.parse(
    await runProcess(process.execPath, [BIN, 'eval', '--min', '0', '--format', 'json', ...args], { cwd }),
  );
  if (result.trials !== trials || result.usage.requests !== requests) {
    throw new Error(
      `Expected ${trials} trials and ${requests} requests, got ${result.trials} and ${result.usage.requests}.`,
    );
  }
}

/** Writes skills and phrases of generated words whose frequencies are skewed as in a natural language. */
function writeSkills(directory: string, skillCount: number, phraseCount: number): string {
  let seed = 1;
  const generateRandomNumber = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const generateWord = (): string => {
    const rank = Math.floor(8000 ** generateRandomNumber());
    const letters = [...((rank * 2654435761) % 1e9).toString(26)];
    return letters.map((digit) => String.fromCharCode((rank % 2 ? 0x61 : 0x430) + parseInt(digit, 26))).join('');
  };
  for (let index = 0; index < skillCount; index++) {
    const name = `skill-${index}`;
    const words = Array.from({ length: 40 }, generateWord);
    const length = Math.ceil((phraseCount - index) / skillCount);
    const phrases = Array.from({ length }, () => ({
      input: Array.from({ length: 20 }, () =>
        generateRandomNumber() < 0.2 ? words[Math.floor(generateRandomNumber() * 40)] : generateWord(),
      ).join(' '),
      expected: name,
    }));
    const skillDirectory = path.join(directory, 'skills', name);
    mkdirSync(path.join(skillDirectory, 'evals'), { recursive: true });
    writeFileSync(path.join(skillDirectory, 'SKILL.md'), `---\nname: ${name}\ndescription: ${words.join(' ')}\n---\n`);
    writeFileSync(path.join(skillDirectory, 'evals/selection.json'), JSON.stringify(phrases));
  }
  return directory;
}
