import { spawn } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import type { Writable } from 'node:stream';

export interface ExitWatcher {
  /** Every process that may write to the working tree holds this pipe open. */
  pipe: Writable;
  stop: () => void;
}

/**
 * Starts a process that outlives a killed bxshef and creates `stampFile` once all its children have exited. Recovery
 * uses that time to distinguish the check's writes from the user's later edits.
 */
export function startExitWatcher(stampFile: string): ExitWatcher {
  rmSync(stampFile, { force: true });
  const child = spawn('/bin/sh', ['-c', 'read _ || : > "$1"', 'sh', stampFile], {
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // If the watcher fails, recovery is only more conservative.
  child.on('error', () => {});
  child.stdin.on('error', () => {});
  const stopWatcher = (): void => {
    child.kill('SIGKILL');
    // An error can leave a recovery journal behind, just as a kill can.
    writeFileSync(stampFile, '');
  };
  return { pipe: child.stdin, stop: stopWatcher };
}
