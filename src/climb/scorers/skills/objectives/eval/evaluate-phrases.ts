import { evaluateSuite } from '../../../../../eval/evaluate.js';
import { createInconclusiveError } from '../../../../../eval/gate.js';
import { getAnsweredPicks } from '../../../../../eval/scoring.js';
import { countPlannedCalls, countSpentCalls, limitRetries, type EvalSettings } from '../../../../../eval/settings.js';
import { loadCandidates } from '../../../../../eval/suite.js';
import type { Candidate } from '../../../../../eval/types.js';
import { readSkillSet } from '../../../../../skills/skill-set.js';
import type { CallPurpose } from '../../../../state/call-budget.js';
import type { SkillsClimbContext } from '../../config.js';
import { resolveLockedEvalSettings } from '../../locked-eval.js';
import type { MergedPhrase, Picks } from '../../phrases.js';

export interface PhraseEvaluationOptions {
  purpose?: CallPurpose;
  /** The number of trials for each phrase, bypassing the cache. */
  freshRepeats?: number;
  /**
   * If no skill is picked at all, make one more call to distinguish a recall of 0 from an endpoint that ignores tools.
   */
  controlCall?: boolean;
}

/** Loads the skills on disk, and their competitors. */
export function loadCurrentCandidates({ project, eval: lockedEval, skillsDirectory }: SkillsClimbContext): Candidate[] {
  return loadCandidates(project, lockedEval.options, readSkillSet(skillsDirectory));
}

/** Runs eval on `phrases` within the climb's call budget. Throws if too many trials fail. */
export async function evaluatePhrases(
  setup: SkillsClimbContext,
  candidates: Candidate[],
  phrases: MergedPhrase[],
  { purpose = 'check', freshRepeats, controlCall = false }: PhraseEvaluationOptions = {},
): Promise<Picks> {
  if (phrases.length === 0) return [];
  const { project, calls, signal } = setup;
  const lockedSettings = resolveLockedEvalSettings(project, setup.eval);
  const uncachedOverrides = freshRepeats === undefined ? {} : { repeat: freshRepeats, cacheDir: undefined };
  const settings: EvalSettings = { ...lockedSettings, ...uncachedOverrides, minSkill: undefined, controlCall };
  const cases = phrases.map(({ input, expected }) => ({ input, expected, file: '', line: 0 }));
  const suite = { candidates, cases, notOffered: [], withoutPhrases: [] };
  const trialCount = phrases.length * settings.repeat;
  const callCount = countPlannedCalls(settings.selector, trialCount);
  const result = await calls.spend(purpose, callCount, async (maxRetries, reportCallCount) => {
    const selector = limitRetries(settings.selector, maxRetries);
    const evalResult = await evaluateSuite(suite, { ...settings, selector }, { signal });
    reportCallCount(countSpentCalls(selector, trialCount, evalResult));
    return evalResult;
  });
  const outage = createInconclusiveError(result);
  if (outage) throw outage;
  return result.cases.map(getAnsweredPicks);
}
