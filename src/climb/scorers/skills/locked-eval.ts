import path from 'node:path';
import { readVariable } from '../../../core/environment.js';
import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import type { Project } from '../../../core/project.js';
import {
  getSelectorModel,
  resolveEvalSettings,
  toSelectorOptions,
  type EvalOptions,
  type EvalSettings,
} from '../../../eval/settings.js';
import { resolveModel } from '../../../models/settings.js';
import type { RequestLimits } from '../../state/types.js';
import { requireTrustedEndpoint, type StoredEndpoint } from './endpoint-trust.js';

/** Eval's options, fully resolved: only the API key still comes from the environment. */
export interface LockedEval extends StoredEndpoint {
  options: EvalOptions;
}

export function lockEval(project: Project, requestedOptions: EvalOptions, settings: EvalSettings): LockedEval {
  const { selector, repeat, minSkill, maxErrors, concurrency, cacheDir } = settings;
  const competitors = requestedOptions.with?.map((directory) => path.resolve(project.cwd, directory));
  const options: EvalOptions = {
    ...requestedOptions,
    with: competitors,
    repeat,
    minSkill,
    maxErrors,
    concurrency,
    cacheDir,
    ...toSelectorOptions(selector),
  };
  return { options, urlByFlag: Boolean(requestedOptions.url) };
}

export function applyRequestLimits(lockedEval: LockedEval, limits: RequestLimits): LockedEval {
  const definedLimits = Object.entries(limits).filter(([, value]) => value !== undefined);
  return { ...lockedEval, options: { ...lockedEval.options, ...Object.fromEntries(definedLimits) } };
}

export function resolveLockedEvalSettings(project: Project, lockedEval: LockedEval): EvalSettings {
  const options = { ...lockedEval.options, url: resolveEndpointUrl(project, lockedEval) };
  const settings = resolveEvalSettings(project, options);
  const model = getSelectorModel(settings.selector);
  if (model) requireTrustedEndpoint(project, lockedEval, model);
  return {
    ...settings,
    cacheDir: options.cacheDir,
    resume: undefined,
    controlCall: false,
  };
}

/**
 * Returns the endpoint URL, and throws if it has changed: the key in the environment must go only to the URL there. A
 * loopback server may change its port.
 */
function resolveEndpointUrl(project: Project, { options, urlByFlag }: LockedEval): string | undefined {
  if (urlByFlag || options.url === undefined) return options.url;
  const isSet = (variable: string): boolean => readVariable(project.env, variable) !== undefined;
  if (options.provider === 'openai' && !isSet('BXSHEF_EVAL_KEY') && !isSet('BXSHEF_EVAL_URL')) return options.url;
  const currentUrl = resolveModel(project, { provider: options.provider })?.url ?? options.url;
  const isLoopback = (url: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
  if (currentUrl === options.url || [currentUrl, options.url].every(isLoopback)) return currentUrl;
  throw new CannotCheckError(
    t("The climb's scores come from {url}, and the model's URL is now {currentUrl}.", { url: options.url, currentUrl }),
    t('Set the URL back, or start a new climb with bxshef climb skills --fresh.'),
  );
}
