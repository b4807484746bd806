import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type * as ScrubModule from '../src/feedback/scrub/scrub.ts';
import { importSource } from './support/import-source.ts';
import { BIN, measureMedianTimes, type BenchmarkResult } from './support/measure.ts';

const FULL_STORE = 20_000;
const SMALL_STORE = 200;
const TEXT_GROWTH = 8;

/** When repeated, each of these makes some scrubbing rule start a match that it cannot finish. */
const WORST_CASE_UNITS = [
  ...[
    'a',
    'я',
    '1',
    ' ',
    'a.',
    '1.',
    'a@',
    'a-',
    '/a',
    'a:',
    '1:',
    '+7',
    '\\\\a',
    'a://',
    '://a:',
    'eyJ',
    'sk-',
    'aB1',
  ],
  ...[
    'пароль ',
    'пароль a.a.a.a.a.a.a ',
    'key a: ',
    '<a>/a/a',
    'password="',
    'token=$a',
    'key ',
    'C:\\A ',
    'mysql ',
    'Cookie: a=',
    '-----BEGIN ',
    'a.ru/',
    'rest/1/',
  ],
];

export async function runBenchmark(scratchDirectory: string): Promise<BenchmarkResult[]> {
  return [...(await measureReads(scratchDirectory)), await measureScrubber()];
}

async function measureReads(scratchDirectory: string): Promise<BenchmarkResult[]> {
  const fullDirectory = writeTickets(scratchDirectory, FULL_STORE);
  const smallDirectory = writeTickets(scratchDirectory, SMALL_STORE);
  using fullReceiver = startReceiver(fullDirectory);
  using smallReceiver = startReceiver(smallDirectory);
  const [full, small] = await Promise.all([waitForUrl(fullReceiver), waitForUrl(smallReceiver)]);
  const readFiles = async (): Promise<unknown[]> =>
    readdirSync(fullDirectory).map((name) => JSON.parse(readFileSync(path.join(fullDirectory, name), 'utf8')));
  const [files, all, summary] = await measureMedianTimes(
    [readFiles, () => fetchBody(full), () => fetchBody(`${full}.md`)],
    5,
  );
  const [newest, newestOfFew] = await measureMedianTimes(
    [() => fetchBody(`${full}?limit=50`), () => fetchBody(`${small}?limit=50`)],
    101,
  );
  const baseline = 'reading their files';
  return [
    { label: 'list 20,000 tickets', ratio: all / files, target: 1, baseline, detail: `${all.toFixed(0)} ms` },
    {
      label: 'summarize 20,000 tickets',
      ratio: summary / files,
      target: 0.5,
      baseline,
      detail: `${summary.toFixed(0)} ms`,
    },
    {
      label: 'the newest 50 of 20,000 tickets',
      ratio: newest / newestOfFew,
      target: 2,
      baseline: 'the newest 50 of 200',
      detail: `${newest.toFixed(1)} ms`,
    },
  ];
}

async function measureScrubber(): Promise<BenchmarkResult> {
  // The request size limit is too small to show how the time grows, so this calls the scrubber directly.
  const { scrubText } = await importSource<typeof ScrubModule>('src/feedback/scrub/scrub.ts');
  let worst = { ratio: 0, detail: '' };
  for (const unit of WORST_CASE_UNITS) {
    const short = unit.repeat(20_000 / unit.length);
    const long = short.repeat(TEXT_GROWTH);
    const [inPieces, whole] = await measureMedianTimes(
      [async () => Array.from({ length: TEXT_GROWTH }, () => scrubText(short)), async () => scrubText(long)],
      5,
    );
    if (whole / inPieces > worst.ratio)
      worst = { ratio: whole / inPieces, detail: `worst: ${JSON.stringify(unit)} repeated` };
  }
  // Linear time gives 1, and quadratic 8.
  return { label: 'scrub 160,000 worst-case characters', target: 2.5, baseline: 'the same text in 8 pieces', ...worst };
}

function writeTickets(scratchDirectory: string, count: number): string {
  const directory = path.join(scratchDirectory, String(count));
  mkdirSync(directory);
  for (let n = 0; n < count; n++) {
    const ticket = {
      category: n % 3 ? 'OTHER' : 'BUG',
      title: `Тикет ${n}`,
      body: 'В навыке не сказано, как задать интервал агента. '.repeat(8),
      context: { skill: `acme-skill-${n % 25}`, outcome: 'done', helped: [`шаг ${n % 7}`] },
      receivedAt: new Date(Date.now() - n * 1000).toISOString(),
    };
    writeFileSync(path.join(directory, `${n}.json`), JSON.stringify(ticket));
  }
  return directory;
}

function startReceiver(directory: string): ChildProcess {
  return spawn(process.execPath, [BIN, 'feedback', 'serve', '--port', '0', '--data', directory], {
    env: { FEEDBACK_READ_TOKEN: 'dev' },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
}

async function waitForUrl(child: ChildProcess): Promise<string> {
  const [line] = await Promise.race([once(child.stdout!, 'data'), once(child, 'exit')]);
  const url = /http\S+/.exec(String(line))?.[0];
  if (!url) throw new Error('The receiver did not start.');
  return url;
}

async function fetchBody(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url, { headers: { Authorization: 'Bearer dev' } });
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return response.arrayBuffer();
}
