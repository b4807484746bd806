import path from 'node:path';
import { AGENTS, type AgentName } from '../agent/agents.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { resolvePathSetting, type Project } from '../core/project.js';
import {
  getModelSetupAdvice,
  isApiKeyMissing,
  resolveModel,
  resolveRetryPolicy,
  type ModelChoice,
} from '../models/settings.js';
import { DEFAULT_CONCURRENCY, type ModelSettings } from '../models/types.js';
import type { Tuning } from './answers/answer-file.js';
import type { AgentSettings } from './selectors/agent.js';
import type { EvalResult } from './types.js';

/** Options from the flags. The environment and the config supply the missing values. */
export interface EvalOptions extends ModelChoice {
  dir?: string;
  with?: string[];
  only?: string;
  agent?: AgentName;
  /** For a run with multiple selectors, the options specific to each. All other options are shared. */
  selectors?: SelectorChoice[];
  turns?: number;
  requireModel?: boolean;
  /** Without an API key, call no model even if one is configured: a fork's CI has the settings but not the key. */
  allowNoKey?: boolean;
  /** Only the score is printed, so word matching must not implicitly replace a model. */
  forScore?: boolean;
  /** If the gate is not enforced, a set with no phrases gives an empty result instead of an error. */
  mayBeEmpty?: boolean;
  repeat?: number;
  min?: number;
  minSkill?: number;
  maxErrors?: number;
  concurrency?: number;
  cacheDir?: string;
  baseline?: string;
  /** Discards the checkpoint of an interrupted run. */
  fresh?: boolean;
}

export type SelectorChoice = Pick<EvalOptions, 'agent' | 'provider' | 'model'>;

export type SelectorSettings =
  /** `chosen` is false when word matching runs only because no model is set up. */
  | { kind: 'offline'; chosen: boolean }
  | { kind: 'model'; model: ModelSettings }
  | { kind: 'agent'; agent: AgentSettings };

export interface EvalSettings extends EvalPlan {
  selector: SelectorSettings;
}

/** The settings that do not depend on the selector. */
export interface EvalPlan {
  repeat: number;
  min: number;
  minSkill: number | undefined;
  maxErrors: number;
  concurrency: number;
  /** Verifies tool support if no phrase picked a skill. Disable it for a small subset, where that may be correct. */
  controlCall: boolean;
  /** If undefined, no answer is reused across runs. */
  cacheDir: string | undefined;
  /** Recorded with the answers, which can be replayed only while it is unchanged. */
  tuning: Tuning;
  /** The checkpoint directory. If undefined, an interrupted run restarts from the beginning. */
  resume: { dir: string; fresh: boolean } | undefined;
}

export function resolveEvalSettings(project: Project, options: EvalOptions): EvalSettings {
  return { selector: resolveSelector(project, options), ...resolveEvalPlan(project, options) };
}

export function resolveEvalPlan(project: Project, options: EvalOptions): EvalPlan {
  const config = project.config.eval ?? {};
  return {
    repeat: options.repeat ?? config.repeat ?? 1,
    min: options.min ?? config.min ?? 0.9,
    minSkill: options.minSkill ?? config.minSkill,
    maxErrors: options.maxErrors ?? config.maxErrors ?? 0,
    concurrency: options.concurrency ?? config.concurrency ?? DEFAULT_CONCURRENCY,
    controlCall: true,
    cacheDir: resolvePathSetting(project, options.cacheDir, config.cacheDir),
    tuning: {
      reasoningEffort: options.reasoningEffort ?? config.reasoningEffort,
      turns: resolveMaxTurns(project, options),
    },
    resume: { dir: path.join(project.configDir, '.bxshef', 'eval'), fresh: options.fresh ?? false },
  };
}

/** Whether the gate applies. False if word matching is only the fallback for an unconfigured model. */
export function isEnforced(selector: SelectorSettings): boolean {
  return selector.kind !== 'offline' || selector.chosen;
}

/** Returns the options that resolve to `selector` whatever the config and the environment say. */
export function toSelectorOptions(selector: SelectorSettings): EvalOptions {
  if (selector.kind === 'offline') return { provider: 'offline' };
  if (selector.kind === 'agent')
    return { turns: selector.agent.turns, model: selector.agent.model, agent: selector.agent.name };
  const { provider, model, url, reasoningEffort } = selector.model;
  return { provider, model, url, reasoningEffort };
}

/** Whether a trial costs a call. `options` must include the result of `toSelectorOptions`. */
export const isPaidSelector = (options: SelectorChoice): boolean => options.provider !== 'offline';

/** Whether repeated trials give the same pick. `options` must include the result of `toSelectorOptions`. */
export const isDeterministicSelector = (options: SelectorChoice): boolean => options.provider === 'offline';

/** Returns the selector's display name. `options` must include the result of `toSelectorOptions`. */
export function describeSelector({ agent, provider, model, url }: EvalOptions): string {
  if (agent) return model ? t('{title} with {model}', { title: AGENTS[agent].title, model }) : AGENTS[agent].title;
  return provider === 'offline' ? t('word matching') : t('{model} at {url}', { model: model!, url: url! });
}

/** Returns the number of calls that `trialCount` trials need, without retries or cached answers. */
export function countPlannedCalls(selector: SelectorSettings, trialCount: number): number {
  return selector.kind === 'offline' ? 0 : trialCount;
}

/** Returns the number of calls that a run of `trialCount` trials made: requests to a model, or sessions of an agent. */
export function countSpentCalls(
  selector: SelectorSettings,
  trialCount: number,
  { usage, cached }: Pick<EvalResult, 'usage' | 'cached'>,
): number {
  if (selector.kind === 'offline') return 0;
  return selector.kind === 'model' ? usage.requests : trialCount - cached;
}

/** Returns the model that `selector` calls directly. An agent and word matching have none. */
export function getSelectorModel(selector: SelectorSettings): ModelSettings | undefined {
  return selector.kind === 'model' ? selector.model : undefined;
}

/** Returns `selector` with at most `maxRetries` retries for each request to its model. */
export function limitRetries(selector: SelectorSettings, maxRetries: number): SelectorSettings {
  if (selector.kind !== 'model') return selector;
  return { kind: 'model', model: { ...selector.model, retries: Math.min(selector.model.retries, maxRetries) } };
}

function resolveSelector(project: Project, options: EvalOptions): SelectorSettings {
  const config = project.config.eval ?? {};
  if (options.agent) return { kind: 'agent', agent: resolveAgent(options.agent, project, options) };
  const model = options.allowNoKey && isApiKeyMissing(project, options) ? undefined : resolveModel(project, options);
  if (model) return { kind: 'model', model };
  const isOfflineChosen = (options.provider ?? config.provider) === 'offline';
  if (options.requireModel) {
    const cause = isOfflineChosen
      ? t('A model is required, but the provider is offline.')
      : t('A model is required, but none is set up.');
    throw new CannotCheckError(cause, getModelSetupAdvice());
  }
  if (options.forScore && !isOfflineChosen) {
    const nextStep = t('{howTo} For the score of word matching, add --provider offline.', {
      howTo: getModelSetupAdvice(),
    });
    throw new CannotCheckError(t('There is no score to print: no model is set up.'), nextStep);
  }
  return { kind: 'offline', chosen: isOfflineChosen };
}

export function resolveAgent(name: AgentName, project: Project, options: EvalOptions): AgentSettings {
  const agent = AGENTS[name];
  if (options.provider && options.provider !== agent.provider) {
    throw new CannotCheckError(
      t('--agent {name} cannot use --provider {provider}.', { name, provider: options.provider }),
      t('Give one of the two.'),
    );
  }
  const config = project.config.eval ?? {};
  // The config's model and URL apply only to the config's provider.
  const configured = config.provider === agent.provider ? config : {};
  const choice = { ...options, configured, reasoningEffort: options.reasoningEffort ?? configured.reasoningEffort };
  const { model } = agent.connect(project, choice);
  return {
    name,
    project,
    choice,
    sources: options,
    model,
    turns: resolveMaxTurns(project, options),
    ...resolveRetryPolicy(project, options),
  };
}

function resolveMaxTurns({ config }: Project, options: EvalOptions): number {
  return options.turns ?? config.eval?.turns ?? 6;
}
