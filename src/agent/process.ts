import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Environment } from '../core/environment.js';
import { getErrorMessage } from '../core/errors.js';
import { t } from '../core/messages.js';
import { killOnExit, killProcessTree } from '../core/processes.js';
import type { MonitoredProcess } from '../sandbox/bubblewrap.js';
import type { ExceededLimit } from '../sandbox/limits.js';

/** Options for execa. `detached` creates a process group, so that all descendants can be killed together. */
export const PROCESS_OPTIONS = { detached: process.platform !== 'win32', buffer: false, reject: false } as const;
const MAX_STDERR_LENGTH = 2000;

export type AgentProcess = { nodeChildProcess: ChildProcess } & Partial<MonitoredProcess> &
  PromiseLike<{ shortMessage?: string }>;

/** Diagnostics for a process that exited without a result. */
export interface ProcessExit {
  errorOutput: string;
  /** Terminated by a signal with empty stderr, as by the OOM killer. */
  wasKilled: boolean;
  exceededLimit?: ExceededLimit;
}

/**
 * Calls `onLine` with each line of stdout until the process exits or `signal` aborts. Always kills the whole process
 * group before returning.
 */
export async function streamOutput(
  subprocess: AgentProcess,
  onLine: (line: string) => void,
  signal: AbortSignal,
  env: Environment,
): Promise<ProcessExit> {
  const child = subprocess.nodeChildProcess;
  // No SIGTERM first, because an agent may respond to it with one more paid request.
  const killProcess = (): void => killProcessTree(child, env);
  const cancelKillOnExit = killOnExit(killProcess);
  signal.addEventListener('abort', killProcess);
  if (signal.aborted) killProcess();
  let stderr = '';
  child.stderr
    ?.setEncoding('utf8')
    .on('data', (text: string) => (stderr += stderr.length < MAX_STDERR_LENGTH ? text : ''));
  try {
    for await (const line of child.stdout && child.pid ? createInterface({ input: child.stdout }) : []) onLine(line);
  } finally {
    killProcess();
    cancelKillOnExit();
    signal.removeEventListener('abort', killProcess);
  }
  const { shortMessage } = await subprocess.then(undefined, (error: unknown) => ({
    shortMessage: getErrorMessage(error),
  }));
  // The text after the colon quotes the whole command line.
  const errorOutput = stderr.trim() || (shortMessage?.split(':')[0] ?? t('it printed no result'));
  const wasKilled = child.signalCode !== null && stderr.trim() === '';
  return { errorOutput, wasKilled, exceededLimit: subprocess.getExceededLimit?.() };
}
