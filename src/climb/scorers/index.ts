import type { PaidCallDetector } from '../shell/paid-call-detector.js';
import type { ClimbSettings, MeasurementContext, ScorerName } from '../state/types.js';
import type { ClimbToScore, Scorer, ScorerEntry } from './scorer.js';
import { createSkillsEntry } from './skills/registry-entry.js';

const SCORERS: Record<ScorerName, ScorerEntry> = {
  command: { load: () => import('./command/scorer.js'), toCommandSettings: (_climbName, settings) => settings },
  eval: createSkillsEntry('eval', () => import('./skills/objectives/eval/scorer.js')),
  stand: createSkillsEntry('stand', () => import('./skills/objectives/stand/scorer.js')),
};

export async function openScorer(
  context: MeasurementContext,
  climb: ClimbToScore,
  detector?: PaidCallDetector,
): Promise<Scorer> {
  const entry = SCORERS[climb.settings.scorer];
  let scorer = await (await entry.load()).createScorer(context, climb, detector);
  for (const otherEntry of Object.values(SCORERS)) {
    if (otherEntry !== entry && otherEntry.wrapReplacement)
      scorer = await otherEntry.wrapReplacement(scorer, context, climb);
  }
  return scorer;
}

/** Returns the equivalent of `settings` in shell commands, so that `relock --check` can replace the check. */
export function toCommandSettings(climbName: string, settings: ClimbSettings): ClimbSettings {
  return SCORERS[settings.scorer].toCommandSettings(climbName, settings);
}
