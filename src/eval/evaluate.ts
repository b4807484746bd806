import { openAnswerCache } from './answers/cache.js';
import { openCheckpoint, type Checkpoint } from './answers/checkpoint.js';
import { buildEvalResult } from './result.js';
import { openSelector } from './open-selector.js';
import { isEnforced, type EvalSettings } from './settings.js';
import { runTrials, type RunControl } from './trials.js';
import type { EvalResult, Suite } from './types.js';

/** One selector's result. The caller finishes `checkpoint` once it has the results of all selectors. */
export interface Evaluation {
  result: EvalResult;
  checkpoint?: Checkpoint;
}

/** Scores an in-memory `suite`. The caller may first change its descriptions or filter its cases. */
export async function evaluateSuite(
  suite: Suite,
  settings: EvalSettings,
  control: RunControl = {},
): Promise<EvalResult> {
  const { result, checkpoint } = await runSelector(suite, settings, control);
  checkpoint?.finish();
  return result;
}

/** Returns `suite` with the candidates that the selector is offered. */
export async function resolveOfferedSuite(suite: Suite, { selector }: EvalSettings): Promise<Suite> {
  if (selector.kind !== 'agent') return suite;
  return (await import('./agent-suite.js')).adaptSuiteToAgent(suite, selector.agent);
}

/** Opens the selector, runs all trials and builds the result. Leaves the checkpoint unfinished. */
export async function runSelector(
  loadedSuite: Suite,
  settings: EvalSettings,
  control: RunControl,
): Promise<Evaluation> {
  const suite = await resolveOfferedSuite(loadedSuite, settings);
  using selector = await openSelector(settings, suite.candidates, control.signal);
  const { fingerprint } = selector;
  const { cacheDir: cacheDirectory, resume } = fingerprint === undefined ? {} : settings;
  const inputs = suite.cases.map(({ input }) => input);
  const cache = cacheDirectory
    ? openAnswerCache(cacheDirectory, selector, suite.candidates, settings.tuning)
    : undefined;
  const checkpoint = resume && openCheckpoint(resume, [fingerprint, inputs, settings.repeat]);
  const trials = await runTrials(selector, inputs, { ...settings, ...control, cache, checkpoint });
  const thresholds = { ...settings, enforced: isEnforced(settings.selector) };
  return { result: buildEvalResult(suite, thresholds, selector, trials), checkpoint };
}
