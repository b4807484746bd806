import path from 'node:path';
import { expect, test } from 'vitest';
import { checkDocuments } from '../../../src/symbols/check-documents.js';
import { findGuesses } from '../../../src/symbols/guesses.js';
import { openLibrary } from '../../../src/symbols/languages.js';
import { createTestDirectory } from '../../support/files.js';
import { createDocument, formatCodeBlock, findMentions } from '../../support/symbols.js';

const KIT = {
  'package.json': '{"name": "kit", "exports": {".": "./dist/index.js", "./plain": "./plain.js"}}',
  'plain.js': 'export class Plain { run(a, b) {} }\nexport function extend(p) { p.extra = 1; }',
  'src/index.ts': `
    import { Emitter, type Schema, type Shared } from 'absent';
    export interface Options { paused?: boolean; retry?: { attempts: number }; steps?: { title: string }[] }
    export interface Job { id: string }
    export interface MailJob extends Job { to: string }
    export class Queue {
      size = 0;
      constructor(options?: Options) {}
      enqueue(job: string, delay?: number): Job { return { id: job }; }
      async next(): Promise<Job> { return { id: '' }; }
      each(visit: (job: Job) => void) {}
      configure(change: () => Options) {}
    }
    export class Bus extends Emitter { publishAll() {} }
    export interface Mixed extends Shared { own?: 1 }
    export class QueueError extends Error { code = 1 }
    export interface RetryPolicy { attempts: number }
    export declare function listener<S>(state: S): { start: { (effect: (job: Job) => void): void; typed(): void } };
    export declare function resume(job: Job, options?: Options): void;
    export enum Level { Low }
    export type Result = { ok: true; value: 1 } | { ok: false; error: 1 };
    export function createQueue(options: Options): Queue { return (options as any).untyped ?? new Queue(); }
    export declare function result(): Result;
    export declare function mixed(options: Omit<Mixed, 'x'>): void;
    export declare function labels(labels: { main?: string; [key: string]: unknown }): void;
    export declare function store<T extends Job>(job: T): T;
    export declare function open(options: { file: string }): void;
    export declare function open(options: { url: string }, timeout: number): void;
    export declare function done(value: void): void;
    export declare function parse<S>(options: { schema?: S }): { raw: 1 } & (S extends Schema ? { value: 1 } : {});
    export function Timer(props: { seconds: number }) { return null; }`,
};
const IMPORTS =
  "import { Bus, createQueue, done, labels, Level, mixed, open, parse, Queue, result, store, Timer, type Job, type Options } from 'kit';\n";

/** A `?` marks unproven drift. The snippets of one case form one document. */
const CASES: [snippets: string | string[], drifts: string[]][] = [
  ['const q = new Queue(); q.enqueue("a").id; q.size; Level.Low', []],
  ['const q = new Queue(); q.push("a"); q.length', ['Queue::push', 'Queue::length']],
  ['(await createQueue({}).next()).name; Level.Lo; Queue.open()', ['Job::name', 'Level::Lo', 'Queue::open']],
  ['const { size, count, ...rest } = new Queue()', ['Queue::count']],
  ['new Queue().each((job) => job.title)', ['Job::title']],
  ['function f(job: Job) { if (isMail(job)) job.to }', []],
  ['result().value; result().reason', ['Result::reason']],
  ['new Bus().on("a"); new Bus().publishAl()', ['Bus::publishAl?']],
  ['const q = new Queue(); q.mine = 1', ['Queue::mine?']],
  ['import "kit-plugin"; new Queue().added()', []],
  ['declare module "kit" { interface Job { augmented: 1 } }\nnew Queue().enqueue("").augmented', []],
  ['// @ts-expect-error\nnew Queue().push()', []],
  ['// Wrong\nnew Queue().push()', []],
  ['other.push(); unknown().a.b; [1].gone; import x from "absent"; x.y({ z: 1 })', []],
  ['parse({ schema }).value', []],

  ['createQueue({ paused: true, retry: { attempts: 1 }, ...more })', []],
  ['createQueue({ autoStart: false, priority })', ['createQueue::autoStart', 'createQueue::priority']],
  ['new Queue({ retry: { tries: 1 }, steps: [{ name: "" }] })', ['Queue.retry::tries', 'Queue.steps::name']],
  ['const options: Options = { pause: true }', ['Options::pause']],
  ['createQueue({\n  ...\n  pause: true,\n})', ['createQueue::pause']],
  ['new Queue().configure(() => ({ pause: true }))', ['Options::pause?']],
  ['mixed({ inherited: 1 }); labels({ any: 1 }); store({ id: "", extra: 1 }); store({ extra: 1 })', []],
  ['open({ url: "" }); open({ path: "" })', ['open::path']],
  ['const a = <Timer key="a" data-id="1" seconds={1} minutes={2} />', ['Timer::minutes']],

  ['createQueue(); new Queue().enqueue("a", 1, 2)', ['createQueue', 'Queue::enqueue']],
  ['createQueue(...); createQueue(/* options */); createQueue(...args); done(); open({ url: "" }, 1)', []],
  ['createQueue(options: Options): Queue', []],

  ['const q = new Queue()\nq.size\nconst q = result()\nq.ok', []],
  [['', 'result.stop()'], []],
  [['const parseJob = parse', 'parseJob({}).other'], []],
  [['', 'import { createQueue } from "./mine"; createQueue({ mine: 1 })', 'createQueue({ mine: 2 })'], []],
  ['createQueue({ untyped: true })', ['createQueue::untyped?']],
  [['', 'createQueue({ pause: true })'], ['createQueue::pause?']],
  [['export const q = new Queue()', 'import { q } from "./queue"; q.push(); q.id'], ['Queue::push?']],
  [['const q = new Queue()', 'const q = []; q.push()', 'q.push()'], []],
  ['import { QueueError } from "kit"; QueueError.captureStackTrace(e); QueueError.from(e)', ['QueueError::from']],
  ['const q = new Queue(); q.enqueue.mockReturnValue(1); q.enqueue.mock.calls', []],
  [
    'const q = new Queue(); if (typeof q.close === "function") q.close(); q.drain?.()',
    ['Queue::close?', 'Queue::close?', 'Queue::drain?'],
  ],
  ['const q = new Queue(); if (q.count > 1) {}', ['Queue::count']],
  ['import * as kit from "kit"; (kit) => kit.mine; { const kit = {}; kit.own }; kit.gone', ['gone']],
  ['// @ts-expect-error\ncreateQueue()', []],
  [
    ['', 'const { createQueue } = require("kit"); createQueue({ pause: 1 }).push()'],
    ['createQueue::pause', 'Queue::push'],
  ],
  [['import { listener } from "kit"; export const on = listener(1)', 'on.start((job) => job.titel)'], ['Job::titel?']],
  [['import { listener } from "kit"', 'listener(1).start.typd()'], ['start::typd?']],
  ['import { Plain } from "kit/plain"; new Plain().run(); new Plain().extra; new Plain().walk()', ['Plain::walk?']],
];

/** All cases share one program, since the compiler takes a second to start. */
let cachedDrifts: Promise<string[][]> | undefined;
async function findDriftsOfAllCases() {
  const documents = CASES.map(([snippets]) =>
    createDocument(
      [snippets]
        .flat()
        .map((code, index) => formatCodeBlock((index === 0 ? IMPORTS : '') + code, 'ts'))
        .join('\n'),
    ),
  );
  const mentions = await checkDocuments(
    documents.map((document) => [document]),
    { codeDirs: [createTestDirectory(KIT)] },
  );
  return documents.map((document) =>
    mentions.get(document)!.flatMap((mention) => {
      if (mention.status !== 'drift') return [];
      expect(document.file.text.startsWith(mention.symbol.split('::').at(-1)!, mention.offset)).toBe(true);
      return mention.symbol + (mention.proven ? '' : '?');
    }),
  );
}

test.each(CASES.map(([snippets, drifts], index) => [snippets, drifts, index] as const))(
  '%j',
  async (_, drifts, index) => {
    expect((await (cachedDrifts ??= findDriftsOfAllCases()))[index]).toEqual(drifts);
  },
);

test('names of other packages and of unknown values are counted as not checked', async () => {
  const code =
    "import { z, type Shape as S } from 'zod'; import { join } from 'node:path'; import { Queue } from 'kit'; app.listen()";
  expect(
    (await findMentions(formatCodeBlock(code, 'ts'), KIT)).filter(({ status }) => status === 'unchecked'),
  ).toMatchObject([
    { symbol: 'z', cause: 'outside-code' },
    { symbol: 'Shape', cause: 'outside-code' },
    { symbol: 'app::listen', cause: 'unclear-owner' },
  ]);
});

test('prose may name a member by its type', async () => {
  const prose =
    '`RetryPolicy.attempts`, `RetryPolicy.tries`, `Queue.enqueue()`, `Queue.push()`, `Queue.ts`, `Result.map`, `resume({ paused })`.';
  const mentions = await findMentions(
    `${formatCodeBlock(`${IMPORTS}import { resume } from 'kit'`, 'ts')}\n${prose}`,
    KIT,
  );
  expect(mentions.filter(({ status }) => status === 'drift')).toMatchObject([
    { symbol: 'RetryPolicy::tries', proven: false },
    { symbol: 'Queue::push', proven: false },
  ]);
});

test("an example may use its skill's exports, and multi-word names that other skills import", async () => {
  const [first, reference, second] = [
    `${IMPORTS}export const jobs = new Queue(); const mine = new Queue()`,
    'jobs.push(); mine.pop()',
    'import { done } from "kit"; createQueue({ pause: true }); open({ path: "" }); jobs.shift().first',
  ].map((code) => createDocument(formatCodeBlock(code, 'ts')));
  const mentions = await checkDocuments([[first!, reference!], [second!]], { codeDirs: [createTestDirectory(KIT)] });
  const allMentions = [...mentions.values()].flat();
  expect(allMentions.filter(({ status }) => status === 'drift')).toMatchObject([
    { symbol: 'Queue::push', proven: false },
    { symbol: 'createQueue::pause', proven: false },
  ]);
  expect(allMentions.filter(({ status }) => status === 'unchecked').map(({ symbol }) => symbol)).toContain(
    'shift::first',
  );
});

test('the types of an installed dependency are used', async () => {
  const libraryWithDependency = { ...KIT, 'node_modules/absent/index.d.ts': 'export class Emitter { on(): void }' };
  const mentions = await findMentions(
    formatCodeBlock(`${IMPORTS}new Bus().on(); new Bus().off()`, 'ts'),
    libraryWithDependency,
  );
  expect(mentions.filter(({ status }) => status === 'drift')).toMatchObject([{ symbol: 'Bus::off', proven: true }]);
});

test("resolves a solution's relative imports, and does not report the members that it adds to the library", async () => {
  const directory = createTestDirectory();
  const files = Object.entries({
    'queue.ts': "import { createQueue } from 'kit'; export const queue = createQueue({ autoStart: true });",
    'main.js': "import { queue } from './queue.js';\nqueue.enqueu('a'); queue.drain();",
    'kit/index.ts': 'export class Queue { drain() {} }',
  }).map(([name, text]) => ({ path: path.join(directory, name), text }));
  expect(await findGuesses(files, openLibrary([createTestDirectory(KIT)]))).toMatchObject([
    { symbol: 'createQueue::autoStart' },
    { symbol: 'Queue::enqueu', line: 2, suggestions: ['Queue::enqueue'] },
  ]);
});

test('a call in prose is checked for its names, not for its arguments', async () => {
  const text = `${formatCodeBlock(`${IMPORTS}const queue = new Queue()`, 'ts')}\nCall \`queue.enqueue()\` or \`queue.push()\`; see \`queue.ts\`.`;
  const drifts = (await findMentions(text, KIT)).filter(({ status }) => status === 'drift');
  expect(drifts).toMatchObject([{ symbol: 'Queue::push', proven: false }]);
});
