import { spawnSync, type ChildProcess } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readVariable, type Environment } from './environment.js';
import { getErrorCode } from './errors.js';

interface ProcessInfo {
  pid: number;
  parent: number;
  /** The session id on systems that report it, else the process group id. */
  leader: number;
  /** The start time, which distinguishes the process from a later one with the same pid. */
  started: string;
}

const hasProcFilesystem = (): boolean => existsSync('/proc/self/stat');

/** Reads `/proc/<pid>/stat`. Returns an empty array if the process has exited or is a zombie. */
function readProcStat(pid: string): ProcessInfo[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    if (fields[0] === 'Z') return [];
    return [{ pid: Number(pid), parent: Number(fields[1]), leader: Number(fields[3]), started: fields[19] ?? '' }];
  } catch {
    return [];
  }
}

/** Lists the processes that `ps` selects with `selectionArgs`, except zombies. */
function queryPs(selectionArgs: string[]): ProcessInfo[] {
  // One -o for each column, because BSD ps may read everything after an equals sign as a heading.
  const columns = ['pid', 'ppid', 'pgid', 'stat', 'lstart'].flatMap((name) => ['-o', `${name}=`]);
  const { stdout } = spawnSync('/bin/ps', [...selectionArgs, ...columns], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return [...(stdout ?? '').matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.+)$/gm)].map((row) => ({
    pid: Number(row[1]),
    parent: Number(row[2]),
    leader: Number(row[3]),
    started: (row[4] ?? '').replace(/\W/g, ''),
  }));
}

/** Returns the start time of process `pid` as an opaque string, or undefined if it has exited. */
export function readProcessStartTime(pid: number): string | undefined {
  return (hasProcFilesystem() ? readProcStat(String(pid)) : queryPs(['-p', String(pid)]))[0]?.started;
}

/**
 * Whether process `pid` is running, under any user. With `startTime`, a later process that reuses the pid does not
 * count.
 */
export function isProcessAlive(pid: number, startTime?: string): boolean {
  if (startTime) return readProcessStartTime(pid) === startTime;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return getErrorCode(error) === 'EPERM';
  }
}

/**
 * Returns the pids of the running processes that are in the session of `leaderPid` or in `knownPids`, and of all their
 * descendants.
 */
export function listProcessTree(leaderPid: number, knownPids: number[] = []): number[] {
  const processes = hasProcFilesystem()
    ? readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) ? readProcStat(name) : []))
    : queryPs(['-A']);
  const tree = new Set(
    processes
      .filter((processInfo) => processInfo.leader === leaderPid || knownPids.includes(processInfo.pid))
      .map(({ pid }) => pid),
  );
  for (const memberPid of tree) {
    for (const { pid, parent } of processes) if (parent === memberPid) tree.add(pid);
  }
  return [...tree];
}

/**
 * Kills a child process and its descendants immediately. Except on Windows, the child must be a process group leader.
 */
export function killProcessTree(
  { pid, exitCode, signalCode }: Pick<ChildProcess, 'pid' | 'exitCode' | 'signalCode'>,
  env: Environment,
): void {
  if (pid === undefined) return;
  if (process.platform !== 'win32') return signalProcesses([-pid], 'SIGKILL');
  // Windows has no process groups, and quickly reuses the pid of an exited process.
  if (exitCode !== null || signalCode !== null) return;
  const taskkill = path.join(readVariable(env, 'SystemRoot') ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  spawnSync(taskkill, ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
}

export function signalProcesses(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // The process has already exited.
    }
  }
}

const exitCallbacks = new Set<() => void>();
const runExitCallbacks = (): void => exitCallbacks.forEach((kill) => kill());

/** Calls `kill` when this process exits, which a detached child would outlive. Returns a function that cancels it. */
export function killOnExit(kill: () => void): () => void {
  if (exitCallbacks.size === 0) process.on('exit', runExitCallbacks);
  exitCallbacks.add(kill);
  return () => {
    exitCallbacks.delete(kill);
    if (exitCallbacks.size === 0) process.off('exit', runExitCallbacks);
  };
}
