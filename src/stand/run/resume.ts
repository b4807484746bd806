import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { acquireProcessLock } from '../../core/lock.js';
import { t } from '../../core/messages.js';
import { listSolverChoices } from '../results/store.js';
import type { RunRecord, StoredRun } from '../results/types.js';
import { computeInputDigest } from '../files/files.js';
import { resolveStoredPaths } from './inputs.js';
import type { RunOptions } from './options.js';
import { toSolverOptions } from './solvers.js';

/** Locks `run`, so that no other process resumes it until the lock is disposed or this process exits. */
export function lockRun(run: StoredRun): Promise<Disposable> {
  return acquireProcessLock(
    path.join(run.dir, '.lock'),
    () =>
      new CannotCheckError(
        t('Run {id} is still running in another process.', { id: run.id }),
        t('Wait for it, or stop it.'),
      ),
  );
}

/** Returns the newest run of `shard`, or of any shard if it is omitted. Rechecks are skipped. */
export function findRunToResume(runs: readonly StoredRun[], { shard }: RunOptions): StoredRun | undefined {
  return runs.findLast(
    (run) => !run.recheckOf && (!shard || computeInputDigest(run.shard) === computeInputDigest(shard)),
  );
}

/** Fills the options that the command line omits from the stored `run`. */
export function mergeResumeOptions(options: RunOptions, run: StoredRun, outputDirectory: string): RunOptions {
  const definedEntries = Object.entries(options).filter(([, value]) => value !== undefined);
  return {
    ...run.settings,
    ...toSolverOptions(listSolverChoices(run.settings)),
    ...resolveStoredPaths(run, outputDirectory),
    shard: run.shard,
    ...Object.fromEntries(definedEntries),
    project: options.project,
  };
}

/** Throws if `differing` is not empty, since a run that mixes two sets of inputs measures neither. */
export function requireSameRun(stored: RunRecord, differing: readonly string[]): void {
  if (differing.length === 0) return;
  throw new CannotCheckError(
    t('Run {id} cannot be resumed. These have changed since: {differing}.', {
      id: stored.id,
      differing: differing.join(', '),
    }),
    t('Restore them, or start a new run without --resume.'),
  );
}
