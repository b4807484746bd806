import { t } from '../../../core/messages.js';
import { isSignificant, runPermutationTest } from '../../../core/statistics/permutation.js';
import { resolveTree } from '../../git/repository.js';
import { diffTrees } from '../../git/snapshot.js';
import type { Climb } from '../../state/types.js';
import type { ScorerReport } from '../scorer.js';
import type { Objective } from './objective.js';
import { findCachedScore, type HoldoutScore } from './score-cache.js';
import { collectRewrites } from './rewrites.js';
import type { SkillsClimbContext } from './config.js';

export async function buildSkillsReport(
  setup: SkillsClimbContext,
  objective: Objective,
  climb: Climb,
): Promise<ScorerReport> {
  const { repository, stateDirectory } = setup;
  const { start, head } = climb.repositories[0]!;
  const [startTree, headTree] = await Promise.all([resolveTree(repository, start), resolveTree(repository, head)]);
  const changes = await diffTrees(repository, startTree, headTree);
  const objectiveReport = await objective.report(changes, findCachedScore(stateDirectory, 'training', headTree));
  const { training, heldOut } = objective.cases;
  const rows: ScorerReport['rows'] = [[t('Training'), `${climb.baseline} → ${climb.best} ${training}`]];
  const [holdoutBefore, holdoutAfter] = [startTree, headTree].map((tree) =>
    findCachedScore(stateDirectory, 'holdout', tree),
  );
  if (holdoutBefore && holdoutAfter && startTree !== headTree)
    rows.push([t('Unseen'), compareHoldouts(holdoutBefore, holdoutAfter, heldOut(holdoutAfter.shares.length))]);
  return {
    rows: [...rows, ...objectiveReport.rows],
    sections: [...objectiveReport.sections, [t('Mind'), setup.cautions]],
    fields: { descriptions: (await collectRewrites(setup, { changes })).rewrites },
    openEnded: setup.openEnded,
  };
}

/**
 * Compares two holdout results case by case, and states whether the difference is significant. The engine sees only the
 * two scores.
 */
function compareHoldouts(before: HoldoutScore, after: HoldoutScore, cases: string): string {
  const changes = after.shares.map((share, index) => {
    const shareBefore = before.shares[index] ?? null;
    return share === null || shareBefore === null ? 0 : share - shareBefore;
  });
  const countChanges = (sign: number): number => changes.filter((change) => Math.sign(change) === sign).length;
  const [improvedCount, regressedCount] = [countChanges(1), countChanges(-1)];
  const counts = t('of {cases}, {better} got better and {worse} worse', {
    cases,
    better: improvedCount,
    worse: regressedCount,
  });
  if (improvedCount === 0 && regressedCount === 0) return counts;
  const pValue = runPermutationTest(
    changes.map((change) => ({ before: [0], after: [change] })),
    'change',
  );
  const p = pValue.toPrecision(2);
  return isSignificant(pValue)
    ? t('{counts}: beyond chance (p = {p})', { counts, p })
    : t('{counts}: too few to rule out chance (p = {p})', { counts, p });
}
