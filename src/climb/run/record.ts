import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { acquireProcessLock } from '../../core/lock.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import type { BudgetLimits } from '../state/settings.js';

/** The state that `climb run` persists for the next run and for the report. */
export interface ClimbRunRecord {
  /** The last value of `--proposer`. */
  proposer?: string;
  /** The last value of `--proposer-model`. */
  proposerModel?: string;
  /** The label of every proposer that has had a turn. */
  proposers: string[];
  /** The limits of an unfinished run. */
  limits?: BudgetLimits;
  /** The step whose edit may be in the tree. `idea` and `trees` are set once the proposer has finished. */
  pending?: { step: number; idea?: string; trees?: string[] };
}

const getRunRecordFile = (stateDirectory: string): string => path.join(stateDirectory, 'run.json');

export function readRunRecord(stateDirectory: string): ClimbRunRecord {
  return existsSync(getRunRecordFile(stateDirectory))
    ? readChecksummedJson<ClimbRunRecord>(getRunRecordFile(stateDirectory), t('Delete it.'))
    : { proposers: [] };
}

export function updateRunRecord(stateDirectory: string, change: Partial<ClimbRunRecord>): void {
  writeChecksummedJson(getRunRecordFile(stateDirectory), { ...readRunRecord(stateDirectory), ...change });
}

/**
 * Locks the climb for a whole run. The engine locks the checkout for one step only, so a second run could edit it
 * between steps.
 */
export function acquireRunLock(stateDirectory: string): Promise<Disposable> {
  const createLockedError = (pid: number): Error =>
    new CannotCheckError(t('This climb is being run by process {pid}.', { pid }), t('Wait for it to end, or stop it.'));
  return acquireProcessLock(path.join(stateDirectory, 'driver'), createLockedError);
}
