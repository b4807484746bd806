import { createInterface } from 'node:readline';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import type { Portal } from '../portal.js';
import { toHelperReply, type HelperRecord, type HelperReply, type ResultRecord } from './reply.js';

export interface HelperCallOptions {
  /** The limit for each kernel request, in seconds. The helper kills a request that exceeds it. */
  timeout: number;
  input?: object;
  signal?: AbortSignal;
}

const TIMEOUT_MARGIN_SECONDS = 600;
const MAX_REQUESTS_PER_CALL = 20;
const ABORT_GRACE_MS = 30_000;

/** Runs bx.php on a locked `portal`. Throws if it prints no result record, since its exit status is not reliable. */
export async function callHelper(
  portal: Portal,
  args: readonly string[],
  callOptions: HelperCallOptions,
): Promise<HelperReply> {
  const { timeout, input = {}, signal } = callOptions;
  signal?.throwIfAborted();
  const helperFlags = ['--json', '--attached', '--timeout', String(timeout)];
  const helper = await portal.startPhp([`${portal.root}/tools/bx.php`, ...helperFlags, ...args]);
  const totalTimeoutMs = Math.min((timeout * MAX_REQUESTS_PER_CALL + TIMEOUT_MARGIN_SECONDS) * 1000, 2 ** 31 - 1);
  const timers = [setTimeout(helper.kill, totalTimeoutMs)];
  // Closing stdin makes the helper kill the kernel's process; killing the helper would leave that process running.
  const stopHelper = (): void => {
    helper.stdin.end();
    timers.push(setTimeout(helper.kill, ABORT_GRACE_MS));
  };
  helper.stdin.on('error', () => {});
  helper.stdin.write(`${JSON.stringify(input)}\n`);
  if (signal?.aborted) stopHelper();
  signal?.addEventListener('abort', stopHelper);
  const records: HelperRecord[] = [];
  const otherLines: string[] = [];
  createInterface({ input: helper.stdout }).on('line', (line) => {
    const record = parseRecord(line);
    if (record) records.push(record);
    else otherLines.push(line);
  });
  const closed = new Promise((resolve) => helper.stdout.once('close', resolve));
  const [stderr] = await Promise.all([helper.exited, closed]);
  timers.forEach(clearTimeout);
  signal?.removeEventListener('abort', stopHelper);
  signal?.throwIfAborted();
  if (records.at(-1)?.type === 'result') return toHelperReply(records.pop() as ResultRecord, records);
  const errorOutput = [...otherLines, stderr].join(' ').trim().slice(-600);
  throw new CannotCheckError(
    errorOutput
      ? t('The helper on {portal} ended without a result: {errorOutput}', { portal: portal.name, errorOutput })
      : t('The helper on {portal} ended without a result.', { portal: portal.name }),
    t('Check that the portal is running, and run the command again.'),
  );
}

function parseRecord(line: string): HelperRecord | undefined {
  try {
    return line.startsWith('{"type":') ? (JSON.parse(line) as HelperRecord) : undefined;
  } catch {
    return undefined;
  }
}
