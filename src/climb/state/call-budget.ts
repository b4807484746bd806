import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import { isInProgress, summarizeClimb, type ClimbState } from './summary.js';
import type { Climb } from './types.js';

export type CallPurpose = 'check' | 'holdout' | 'proposer';

export interface CallTally {
  spent: Record<CallPurpose, number>;
  limit?: number;
  /** The calls reserved within `limit`, so that the final holdout can always run. */
  reserve: number;
  /** Whether a request has been denied since `limit` was set. */
  usedUp: boolean;
}

export class CallBudgetExceededError extends CannotCheckError {}

export const countTotalCalls = ({ spent }: CallTally): number => spent.check + spent.holdout + spent.proposer;

/** Tracks and limits the model calls of one climb, across all its runs. */
export class CallBudget {
  private readonly file: string;

  constructor(stateDirectory: string) {
    this.file = path.join(stateDirectory, 'calls.json');
  }

  read(): CallTally {
    if (existsSync(this.file))
      return readChecksummedJson<CallTally>(this.file, t('Delete it, and give --max-calls again.'));
    return { spent: { check: 0, holdout: 0, proposer: 0 }, reserve: 0, usedUp: false };
  }

  update(change: Partial<CallTally>): void {
    writeChecksummedJson(this.file, { ...this.read(), ...change });
  }

  /** Throws unless `count` more calls fit in the limit. Returns the number of calls remaining. */
  require(purpose: CallPurpose, count: number): number {
    const tally = this.read();
    const remainingCount =
      (tally.limit ?? Infinity) - countTotalCalls(tally) - (purpose === 'holdout' ? 0 : tally.reserve);
    if (count <= remainingCount) return remainingCount;
    this.update({ usedUp: true });
    throw new CallBudgetExceededError(
      t('--max-calls {limit} does not allow {count} more, with {total} spent.', {
        limit: tally.limit!,
        count,
        total: countTotalCalls(tally),
      }),
      t('Raise it: bxshef climb run --max-calls N.'),
    );
  }

  /**
   * Records `count` calls in advance, so that a kill cannot lose them, then calls `callback`. It receives the retries
   * per call that fit in the limit, and reports the actual number of calls.
   */
  async spend<Result>(
    purpose: CallPurpose,
    count: number,
    callback: (maxRetries: number, reportCallCount: (callCount: number) => void) => Promise<Result>,
  ): Promise<Result> {
    const remainingCount = this.require(purpose, count);
    let actualCount = count;
    this.add(purpose, count);
    try {
      return await callback(
        Math.floor(remainingCount / Math.max(count, 1)) - 1,
        (callCount) => (actualCount = callCount),
      );
    } finally {
      if (actualCount !== count) this.add(purpose, actualCount - count);
    }
  }

  private add(purpose: CallPurpose, count: number): void {
    const { spent } = this.read();
    this.update({ spent: { ...spent, [purpose]: spent[purpose] + count } });
  }
}

/**
 * Returns the climb's state, or `budget-used` if its calls are exhausted. The engine's budget covers only steps and
 * hours.
 */
export function computeStateWithCallBudget(climb: Climb, stateDirectory: string): ClimbState {
  const { state } = summarizeClimb(climb);
  return isInProgress(state) && new CallBudget(stateDirectory).read().usedUp ? 'budget-used' : state;
}
