import { openRepository } from '../git/repository.js';
import { openScorer } from '../scorers/index.js';
import { readSkillsConfig, getSkillsScorerName } from '../scorers/skills/config.js';
import { getClimbDirectory, readClimb } from '../state/store.js';
import type { ClimbContext } from '../state/types.js';

export const MEASUREMENT_PARTS = ['check', 'guard', 'holdout'] as const;

/** Implements `climb measure`, which the `check/run.sh` script of a climb on skills calls. */
export async function measurePart(
  context: ClimbContext,
  name: string,
  part: (typeof MEASUREMENT_PARTS)[number],
): Promise<{ passed: boolean; output: string }> {
  const { root } = await openRepository(context.cwd, context.env);
  const climb = readClimb(root, name);
  const settings = { ...climb.settings, scorer: getSkillsScorerName(readSkillsConfig(getClimbDirectory(root, name))) };
  // The guard reuses the score that the check has just cached, as in an unattended run.
  const measurementContext = { ...context, cwd: root, unattended: part === 'guard' ? {} : undefined };
  const scorer = await openScorer(measurementContext, { ...climb, settings });
  if (part === 'holdout') {
    const { score, failure } = await scorer.scoreHoldout();
    return { passed: score !== null, output: failure ?? String(score) };
  }
  const { failure, objection = failure, output } = await scorer.score();
  if (part === 'check') return { passed: !failure, output: output.trimEnd() };
  return { passed: !objection, output: objection ? `Turned down: ${objection}` : 'The guards pass.' };
}
