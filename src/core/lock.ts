import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isProcessAlive, readProcessStartTime } from './processes.js';

const MAX_ATTEMPTS = 4;

/**
 * Acquires the lock that `directory` represents, until the result is disposed. Each process creates a claim file named
 * after itself and then lists the other claims, so the claim of an exited process is void immediately, and deleting it
 * cannot race. Throws `createBusyError(holderPid)` if a running process holds the lock.
 */
export async function acquireProcessLock(
  directory: string,
  createBusyError: (holderPid: number) => Error,
): Promise<Disposable> {
  const ownClaim = `${process.pid}.${readProcessStartTime(process.pid) ?? ''}.${randomUUID()}`;
  const removeClaim = (claim: string): void => rmSync(path.join(directory, claim), { force: true });
  mkdirSync(directory, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    writeFileSync(path.join(directory, ownClaim), '');
    const otherClaims = readdirSync(directory).filter((claim) => claim !== ownClaim);
    const activeClaim = otherClaims.find(isClaimActive);
    if (activeClaim === undefined) {
      otherClaims.forEach(removeClaim);
      return { [Symbol.dispose]: () => removeClaim(ownClaim) };
    }
    removeClaim(ownClaim);
    if (attempt === MAX_ATTEMPTS) throw createBusyError(parseInt(activeClaim));
    // Two simultaneous claimants both withdraw; a random delay lets one of them succeed.
    await delay(Math.random() * 40);
  }
}

/** Whether the process that created the claim file `claim` is still running. */
function isClaimActive(claim: string): boolean {
  const [, pid, startTime] = /^(\d+)\.(\w*)\./.exec(claim) ?? [];
  return pid !== undefined && isProcessAlive(Number(pid), startTime);
}
