import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readSync, unlinkSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { t } from '../../core/messages.js';
import type { Environment } from '../../core/environment.js';
import { listProcessTree, signalProcesses } from '../../core/processes.js';

export interface ShellOptions {
  cwd: string;
  env: Environment;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Held open until the command's processes have exited: see `startExitWatcher`. */
  watcherPipe?: Writable;
  /** Called at intervals while the command runs, with the id of its session leader. */
  onPoll?: (pid: number) => void;
}

export interface ShellResult {
  command: string;
  stdout: string;
  stderr: string;
  status: number | null;
  /**
   * Set if the command did not exit normally. Returns text such as "timed out after 5 s" or "was killed by SIGSEGV".
   */
  describeTermination?: () => string;
}

const MEGABYTE = 1024 * 1024;
const KEPT_OUTPUT_BYTES = 16 * MEGABYTE;
const MAX_OUTPUT_BYTES = 512 * MEGABYTE;
const GRACE_MS = 2000;
const POLL_MS = 50;

// Descriptor 3 closes when bxshef exits, even on SIGKILL, and the watchdog then kills the command's process group.
const WATCHDOG_SCRIPT = `( (trap '' TERM; read _ <&3; kill -9 0) & ); exec /bin/sh -c "$1" 3<&- 4>&-`;

/** A shell reports a child's death by one of these as status 128 plus its number. */
const FATAL_SIGNALS = ['HUP', 'INT', 'QUIT', 'ILL', 'ABRT', 'BUS', 'FPE', 'KILL', 'SEGV', 'PIPE', 'TERM'] as const;

/** Runs a shell command, and kills any of its processes that remain afterwards. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellResult> {
  const { cwd, env, timeoutSeconds, signal, watcherPipe } = options;
  signal?.throwIfAborted();
  // Use files, not Node's sockets: a script can then open /dev/stderr, and an orphaned child cannot block us.
  using descriptors = new DisposableStack();
  const openOutput = (): number => descriptors.adopt(openUnlinkedFile(), closeSync);
  const outputs = [openOutput(), openOutput()] as const;
  const child = spawn('/bin/sh', ['-c', WATCHDOG_SCRIPT, 'sh', command], {
    cwd,
    env,
    stdio: ['ignore', ...outputs, 'pipe', watcherPipe ?? 'ignore'],
    detached: true,
  });
  const exited = once(child, 'exit');
  const waitForExit = (ms: number): Promise<boolean> =>
    Promise.race([exited.then(() => true), delay(ms, false, { ref: false })]);
  const deadline = performance.now() + timeoutSeconds * 1000;
  let describeTermination: (() => string) | undefined;
  while (!describeTermination && !(await waitForExit(POLL_MS))) {
    if (child.pid !== undefined) options.onPoll?.(child.pid);
    if (signal?.aborted) describeTermination = () => t('was interrupted');
    else if (performance.now() > deadline)
      describeTermination = () => t('timed out after {timeoutSeconds} s', { timeoutSeconds });
    else if (outputs.some((descriptor) => fstatSync(descriptor).size > MAX_OUTPUT_BYTES)) {
      describeTermination = () => t('printed more than {count} MB', { count: MAX_OUTPUT_BYTES / MEGABYTE });
    }
  }
  if (child.pid !== undefined) {
    const terminatedPids = describeTermination ? listProcessTree(child.pid) : [];
    signalProcesses(terminatedPids, 'SIGTERM');
    await waitForExit(GRACE_MS);
    signalProcesses([-child.pid, ...listProcessTree(child.pid, terminatedPids)], 'SIGKILL');
  }
  await exited;
  child.stdio[3]?.destroy();
  signal?.throwIfAborted();
  const killedBy = child.signalCode ?? getSignalFromStatus(child.exitCode);
  if (killedBy) describeTermination ??= () => t('was killed by {killedBy}', { killedBy });
  return {
    command,
    stdout: readTail(outputs[0]),
    stderr: readTail(outputs[1]),
    status: child.exitCode,
    describeTermination,
  };
}

/** Returns why the command failed, or undefined if it succeeded. */
export function describeShellFailure({ describeTermination, status }: ShellResult): string | undefined {
  return (
    describeTermination?.() ?? (status === 0 ? undefined : t('exited with status {status}', { status: String(status) }))
  );
}

/** Formats a command's output. Stdout comes last, so that the score is at the end. */
export function formatTranscript(
  { command, stdout, stderr }: ShellResult,
  { includesCommand }: { includesCommand: boolean },
): string {
  const ensureFinalNewline = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  return (includesCommand ? `$ ${command}\n` : '') + ensureFinalNewline(stderr) + ensureFinalNewline(stdout);
}

function getSignalFromStatus(status: number | null): string | undefined {
  return FATAL_SIGNALS.map((name) => `SIG${name}` as const).find((name) => status === 128 + constants.signals[name]);
}

function openUnlinkedFile(): number {
  const name = path.join(tmpdir(), `bxshef-output-${randomUUID()}`);
  const descriptor = openSync(name, 'ax+', 0o600);
  unlinkSync(name);
  return descriptor;
}

function readTail(descriptor: number): string {
  const { size } = fstatSync(descriptor);
  const bytes = Buffer.alloc(Math.min(size, KEPT_OUTPUT_BYTES));
  readSync(descriptor, bytes, 0, bytes.length, size - bytes.length);
  if (size === bytes.length) return bytes.toString();
  return `[${t('earlier output left out')}]\n${bytes.subarray(bytes.indexOf('\n') + 1).toString()}`;
}
