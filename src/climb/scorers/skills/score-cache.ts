import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../core/errors.js';
import { runInEnglish, t } from '../../../core/messages.js';
import { computeSum } from '../../../core/numbers.js';
import { readChecksummedJson, writeChecksummedJson } from '../../checksummed-file.js';
import type { Picks } from './phrases.js';
import type { TaskAttemptSummary } from './task-summary.js';
import type { LintMessagesByRule } from './lint-guard.js';

/** An objective's result on the training cases of one tree. */
export interface TrainingScore {
  score: number;
  picks: Picks;
  tasks?: TaskAttemptSummary[];
  /** Why the tree must not be kept, although it scores higher. */
  objection?: string;
  /** `objection` in English, for a proposer. */
  englishObjection?: string;
  /** Whether it beat the best score and was remeasured. */
  rematched?: boolean;
}

interface CachedTrainingScore extends TrainingScore {
  lint: LintMessagesByRule;
  /** The tree of the best commit at the time of the measurement. */
  against: string;
}

/**
 * Returns why a score must not be kept. `climb prove` can replace the best commit's cached score, so a gain over the
 * recorded score need not be a gain over that.
 */
export function getObjection({ objection, rematched }: TrainingScore): string | undefined {
  return objection ?? (rematched ? undefined : t('the best commit scored as much when it was last measured'));
}

/** Returns the objection that `describe` writes, if any, in the user's language and in English. */
export function buildObjection(
  describe: () => string | undefined,
): Pick<TrainingScore, 'objection' | 'englishObjection'> {
  return { objection: describe(), englishObjection: runInEnglish(describe) };
}

/** The holdout's result. Only numbers are stored, never its cases. */
export interface HoldoutScore {
  score: number;
  /** For each case, the share of correct answers; null if there was no answer. */
  shares: (number | null)[];
}

interface ScoresByKind {
  training: CachedTrainingScore;
  holdout: HoldoutScore;
}

const getCacheFile = (stateDirectory: string, kind: keyof ScoresByKind, tree: string): string =>
  path.join(stateDirectory, 'readings', `${kind}-${tree}.json`);

export function findCachedScore<Kind extends keyof ScoresByKind>(
  stateDirectory: string,
  kind: Kind,
  tree: string,
): ScoresByKind[Kind] | undefined {
  const file = getCacheFile(stateDirectory, kind, tree);
  return existsSync(file)
    ? readChecksummedJson<ScoresByKind[Kind]>(file, t('Delete it, then run bxshef climb relock.'))
    : undefined;
}

export function requireCachedScore(stateDirectory: string, bestTree: string): CachedTrainingScore {
  const cachedScore = findCachedScore(stateDirectory, 'training', bestTree);
  if (cachedScore) return cachedScore;
  throw new CannotCheckError(
    t('There is no cached score for the best commit.'),
    t('Measure it again: bxshef climb relock --why "...".'),
  );
}

export function writeCachedScore<Kind extends keyof ScoresByKind>(
  stateDirectory: string,
  kind: Kind,
  tree: string,
  cachedScore: ScoresByKind[Kind],
): void {
  writeChecksummedJson(getCacheFile(stateDirectory, kind, tree), cachedScore);
}

/**
 * Recomputes `currentScore` over the cases answered in `initialScore`, so that an error allowed by --max-errors is
 * neither a gain nor a loss.
 */
export function limitToInitialCases(initialScore: HoldoutScore | undefined, currentScore: HoldoutScore): HoldoutScore {
  if (!initialScore || ![...initialScore.shares, ...currentScore.shares].includes(null)) return currentScore;
  const shares = initialScore.shares.map((share, index) =>
    share === null ? null : (currentScore.shares[index] ?? share),
  );
  return { score: computeMeanScore(shares), shares };
}

/**
 * Returns the mean of the non-null `shares`, rounded down so that a score under the bar is never displayed as the bar.
 */
export function computeMeanScore(shares: (number | null)[]): number {
  const knownShares = shares.filter((share) => share !== null);
  const mean = computeSum(knownShares) / Math.max(knownShares.length, 1);
  return Math.floor(mean * 10_000 + 1e-6) / 10_000;
}
