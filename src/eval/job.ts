import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import { PROVIDER_DEFAULTS, getModelSetupAdvice, isApiKeyMissing, resolveConfiguredModel } from '../models/settings.js';
import { runSelector, type Evaluation } from './evaluate.js';
import type { RecordingFilter } from './replay/recordings.js';
import { buildEvalResult } from './result.js';
import { isEnforced, resolveEvalPlan, resolveEvalSettings, type EvalOptions, type EvalSettings } from './settings.js';
import { getMissingPhrasesAdvice, assertSuiteNotEmpty } from './suite.js';
import type { RunControl } from './trials.js';
import type { EvalResult, Suite } from './types.js';

/** One selector's part of a run, configured but not started. */
export type EvalJob = (control: RunControl) => Promise<Evaluation>;

/**
 * Creates the job for the configured selector. Without an API key, falls back to recorded answers, then to word
 * matching, which gives no verdict.
 */
export async function createEvalJob(project: Project, options: EvalOptions, suite: Suite): Promise<EvalJob> {
  if (options.agent) return createAgentJob(project, options, suite);
  const replayOutcome = isApiKeyMissing(project, options)
    ? await replayRecording(project, options, suite, resolveConfiguredModel(project, options))
    : {};
  const { result: replayedResult, replayFailure } = replayOutcome;
  if (replayedResult) return () => Promise.resolve({ result: replayedResult });
  const settings = resolveSettingsWithReplayHint(project, options, replayFailure);
  const enforced = isEnforced(settings.selector);
  // The fallback must not hide outdated recordings: otherwise any edit to a description would turn a failed gate into
  // status 0.
  if (replayFailure && !enforced && !options.allowNoKey)
    throw new CannotCheckError(replayFailure, getRecordingAdvice());
  if (enforced || !options.mayBeEmpty) assertSuiteNotEmpty(project, suite);
  return async (control) => {
    const evaluation = await runSelector(suite, settings, control);
    if (enforced) return evaluation;
    const { result } = evaluation;
    if (replayFailure) result.notes.push(replayFailure);
    if (suite.cases.length === 0) result.nextStep = getMissingPhrasesAdvice(project, suite);
    else
      result.nextStep = replayFailure
        ? getRecordingAdvice()
        : t('No model is set up. {howTo}', { howTo: getModelSetupAdvice() });
    return evaluation;
  };
}

/**
 * Creates a job that runs the agent and falls back to recorded answers. An agent may have its own login, so only
 * running it shows whether it is usable.
 */
function createAgentJob(project: Project, options: EvalOptions, suite: Suite): EvalJob {
  const settings = resolveEvalSettings(project, options);
  assertSuiteNotEmpty(project, suite);
  const requestedModel = settings.selector.kind === 'agent' ? settings.selector.agent.model : undefined;
  // The default value does not identify a model, so a recording of any model matches.
  const model =
    requestedModel === PROVIDER_DEFAULTS.openai.model ? resolveConfiguredModel(project, options).model : requestedModel;
  return (control) =>
    runSelector(suite, settings, control).catch(async (error: unknown) => {
      if (control.signal?.aborted || !(error instanceof CannotCheckError)) throw error;
      const { result, replayFailure } = await replayRecording(project, options, suite, {
        provider: options.agent,
        model,
      });
      if (!result)
        throw replayFailure ? new CannotCheckError(`${error.message} ${replayFailure}`, error.nextStep) : error;
      result.notes.push(
        t('The agent could not be asked, so its recorded answers count. {cause}', { cause: error.message }),
      );
      return { result };
    });
}

/**
 * Returns the `result` computed from recorded answers, or in `replayFailure` the reason that they do not apply. Returns neither
 * if nothing is recorded.
 */
async function replayRecording(
  project: Project,
  options: EvalOptions,
  suite: Suite,
  filter: Pick<RecordingFilter, 'provider' | 'model'>,
): Promise<{ result?: EvalResult; replayFailure?: string }> {
  const plan = resolveEvalPlan(project, options);
  if (!plan.cacheDir || suite.cases.length === 0) return {};
  const { findReplay } = await import('./replay/recordings.js');
  const { resolveReplayRequirements } = await import('./replay/requirements.js');
  const replay = await findReplay(plan.cacheDir, plan, {
    ...filter,
    resolveRequirements: (provider) => resolveReplayRequirements(provider, project, options, suite),
  });
  if (!replay || 'replayFailure' in replay) return replay ?? {};
  return { result: buildEvalResult(replay.suite, { ...plan, enforced: true }, replay.origin, replay.trials) };
}

function getRecordingAdvice(): string {
  return t('Someone with a key must run the same eval and commit the --cache-dir directory.');
}

/** Resolves the settings. If that fails because a model is required, appends `replayFailure` to the error message. */
function resolveSettingsWithReplayHint(
  project: Project,
  options: EvalOptions,
  replayFailure: string | undefined,
): EvalSettings {
  try {
    return resolveEvalSettings(project, options);
  } catch (error) {
    if (replayFailure === undefined || !(error instanceof CannotCheckError)) throw error;
    throw new CannotCheckError(`${error.message} ${replayFailure}`, getRecordingAdvice());
  }
}
