import path from 'node:path';
import { AGENTS } from '../agent/agents.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import { resolveConfiguredModel } from '../models/settings.js';
import type { SkillSet } from '../skills/types.js';
import type { Evaluation } from './evaluate.js';
import { createEvalJob } from './job.js';
import { buildEvalResult } from './result.js';
import { resolveEvalPlan, type EvalOptions } from './settings.js';
import { combineResults } from './combine-results.js';
import { loadSuite } from './suite.js';
import type { RunControl } from './trials.js';
import type { EvalResult, Suite } from './types.js';

/** Runs `bxshef eval` without printing. Pass `set` to avoid reading the skills again. */
export async function runEval(
  project: Project,
  options: EvalOptions,
  control: RunControl = {},
  set?: SkillSet,
): Promise<EvalResult> {
  // Read and validate all inputs first, so that a configuration error costs no model calls.
  const suite = loadSuite(project, { ...options, mayBeEmpty: true }, set);
  const choices = expandSelectorOptions(options);
  const jobs = await Promise.all(choices.map((choice) => createEvalJob(project, choice, suite)));
  const addBaselineComparison = options.baseline
    ? (await import('./baseline.js')).createBaselineComparer(path.resolve(project.cwd, options.baseline), suite)
    : (result: EvalResult) => result;

  const evaluations: Evaluation[] = [];
  let allCompleted = true;
  for (const [index, job] of jobs.entries()) {
    const onProgress = (done: number, total: number): void =>
      control.onProgress?.(index * total + done, jobs.length * total);
    try {
      evaluations.push(await job({ ...control, onProgress }));
    } catch (error) {
      if (jobs.length === 1 || control.signal?.aborted || !(error instanceof CannotCheckError)) throw error;
      evaluations.push({ result: buildFailedResult(project, choices[index]!, suite, error) });
      allCompleted = false;
    }
  }
  // If a job failed, keep the checkpoints, so that the next run queries only the failed selector.
  if (allCompleted) for (const { checkpoint } of evaluations) checkpoint?.finish();
  return combineResults(evaluations.map(({ result }) => addBaselineComparison(result)));
}

function expandSelectorOptions({ selectors = [], ...sharedOptions }: EvalOptions): EvalOptions[] {
  const choices = selectors.map((choice) => ({ ...sharedOptions, ...choice }));
  const providers = new Set(choices.map(({ agent, provider }) => (agent ? AGENTS[agent].provider : provider)));
  providers.delete('offline');
  if (sharedOptions.url && providers.size > 1) {
    throw new CannotCheckError(
      t('--url cannot serve two providers: it would get the key of each.'),
      t('Set their URLs in the environment; see docs/eval.md.'),
    );
  }
  return choices.length > 0 ? choices : [sharedOptions];
}

/**
 * Builds a result whose trials all have `error`, so that one failing selector does not discard the results of the
 * others.
 */
function buildFailedResult(project: Project, options: EvalOptions, suite: Suite, error: CannotCheckError): EvalResult {
  const plan = resolveEvalPlan(project, options);
  const configuredModel = resolveConfiguredModel(project, options);
  const answerSource = options.agent
    ? { provider: options.agent, model: options.model ?? null }
    : { provider: configuredModel.provider ?? 'openai', model: configuredModel.model ?? null };
  const trials = Array.from({ length: plan.repeat }, () => ({
    pick: null,
    error: error.message,
    nextStep: error.nextStep,
  }));
  return buildEvalResult(
    suite,
    { ...plan, enforced: true },
    answerSource,
    new Map(suite.cases.map(({ input }) => [input, trials])),
  );
}
