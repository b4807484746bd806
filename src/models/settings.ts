import { readVariable } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { createProxyAwareFetch, isProxiedWithoutExceptions } from '../core/http.js';
import { t } from '../core/messages.js';
import { markModelCall } from '../core/model-call-marker.js';
import type { Project } from '../core/project.js';
import { requireTrustedSetting } from '../core/trust.js';
import { validateApiKey } from './secrets.js';
import type { ModelSettings, Provider } from './types.js';
import { readWorkspaceId } from './workspace-header.js';

/** The model options from the flags. */
export interface ModelChoice {
  provider?: Provider | 'offline';
  model?: string;
  url?: string;
  timeoutSeconds?: number;
  retries?: number;
  reasoningEffort?: string;
}

export const KEY_VARIABLES = { openai: 'BXSHEF_EVAL_KEY', anthropic: 'ANTHROPIC_API_KEY' } as const;
const URL_VARIABLES = { openai: 'BXSHEF_EVAL_URL', anthropic: 'ANTHROPIC_BASE_URL' } as const;
export const PROVIDER_DEFAULTS = {
  openai: { url: 'https://vibecode.bitrix24.tech/v1', model: 'bitrix/bitrixgpt-5.6-agent' },
  anthropic: { url: 'https://api.anthropic.com', model: 'claude-haiku-5-5' },
} as const;
export const MAX_RESPONSE_BYTES = 32 * 1024 * 1024;

export function getModelSetupAdvice(): string {
  return t(
    'Set BXSHEF_EVAL_KEY, or BXSHEF_EVAL_URL for a local server, or use --provider anthropic; see docs/eval.md.',
  );
}

/** Resolves the model settings. Returns undefined if the provider is `offline` or no model is configured. */
export function resolveModel(project: Project, choice: ModelChoice = {}): ModelSettings | undefined {
  const chosenProvider = choice.provider ?? project.config.eval?.provider;
  if (chosenProvider === 'offline') return undefined;
  const provider = chosenProvider ?? 'openai';
  const key = readVariable(project.env, KEY_VARIABLES[provider]);
  const url = resolveUrl(project, choice, provider);
  if (key === undefined) {
    // A public URL with no key indicates a fork's pull request, which gets the settings but not the secrets.
    if (chosenProvider === undefined && !choice.url && !isLocalUrl(url)) return undefined;
    if (provider === 'anthropic' || url === PROVIDER_DEFAULTS.openai.url) {
      throw new CannotCheckError(
        t('The {provider} provider needs a key.', { provider }),
        t('Set {variable}.', { variable: KEY_VARIABLES[provider] }),
      );
    }
  } else {
    validateApiKey(key, KEY_VARIABLES[provider]);
    requireTrustedUrl(project, choice, provider);
  }
  const fetch = createProxyAwareFetch(project.env, { maxBytes: MAX_RESPONSE_BYTES });
  return {
    provider,
    url,
    key,
    isLocalBehindProxy: isLocalUrl(url) && isProxiedWithoutExceptions(project.env, url),
    fetch(...request) {
      markModelCall(project.env);
      return fetch(...request);
    },
    model: resolveConfiguredModel(project, choice).model ?? PROVIDER_DEFAULTS[provider].model,
    reasoningEffort: choice.reasoningEffort ?? getProviderConfig(project, provider).reasoningEffort,
    workspaceId: provider === 'anthropic' ? readWorkspaceId(project.env) : undefined,
    ...resolveRetryPolicy(project, choice),
  };
}

/** Returns the provider and model from the flags, the environment and the config, without applying defaults. */
export function resolveConfiguredModel(project: Project, choice: ModelChoice): Pick<ModelChoice, 'provider' | 'model'> {
  const provider = choice.provider ?? project.config.eval?.provider;
  const api = provider === 'anthropic' ? provider : 'openai';
  return { provider, model: choice.model || readModelVariable(project, api) || getProviderConfig(project, api).model };
}

/**
 * Whether the model needs an API key and none is set. A local server needs none, unless `allowNoKey` indicates that the
 * settings come from another machine. A key for the wrong provider counts as set, so that the mismatch is reported.
 */
export function isApiKeyMissing(project: Project, choice: ModelChoice & { allowNoKey?: boolean }): boolean {
  const { provider = 'openai' } = resolveConfiguredModel(project, choice);
  if (provider === 'offline') return false;
  if ([KEY_VARIABLES[provider], KEY_VARIABLES.openai].some((name) => readVariable(project.env, name))) return false;
  return choice.allowNoKey || provider === 'anthropic' || !isLocalUrl(resolveUrl(project, choice, provider));
}

/**
 * Resolves the model settings, and throws if no model is configured. `purpose` is the subject of the error message,
 * such as "The judge".
 */
export function requireModel(project: Project, choice: ModelChoice, purpose: string): ModelSettings {
  const settings = resolveModel(project, choice);
  if (!settings)
    throw new CannotCheckError(t('{purpose} needs a model, and none is set up.', { purpose }), getModelSetupAdvice());
  return settings;
}

/**
 * Whether the default model name is sent to a non-default URL. Many local servers answer with their loaded model,
 * whatever name is requested.
 */
export function isDefaultModelAtCustomUrl({ model, url }: ModelSettings): boolean {
  return model === PROVIDER_DEFAULTS.openai.model && url !== PROVIDER_DEFAULTS.openai.url;
}

export function resolveRetryPolicy(
  { config }: Project,
  choice: ModelChoice,
): Pick<ModelSettings, 'timeoutSeconds' | 'retries'> {
  return {
    timeoutSeconds: choice.timeoutSeconds ?? config.eval?.requestTimeout ?? 120,
    retries: choice.retries ?? config.eval?.retries ?? 3,
  };
}

/**
 * Returns the `eval` config if it is for `provider`, otherwise an empty one: its model and URL apply only to its own
 * provider.
 */
export function getProviderConfig({ config: { eval: config = {} } }: Project, provider: Provider): typeof config {
  return (config.provider === 'anthropic') === (provider === 'anthropic') ? config : {};
}

/** Throws if the endpoint's URL comes from an untrusted config, and is not the provider's own. */
export function requireTrustedUrl(project: Project, choice: ModelChoice, provider: Provider): void {
  const isFromUser = Boolean(choice.url || readVariable(project.env, URL_VARIABLES[provider]));
  if (!isFromUser && resolveUrl(project, choice, provider) !== PROVIDER_DEFAULTS[provider].url)
    requireTrustedSetting(project, 'eval.url');
}

function resolveUrl(project: Project, choice: ModelChoice, provider: Provider): string {
  return getConfiguredUrl(project, choice, provider) ?? PROVIDER_DEFAULTS[provider].url;
}

/** Returns the URL that a flag, the environment or the config sets, or undefined if none does. */
export function getConfiguredUrl(project: Project, choice: ModelChoice, provider: Provider): string | undefined {
  const configuredUrl =
    choice.url || readVariable(project.env, URL_VARIABLES[provider]) || getProviderConfig(project, provider).url;
  return configuredUrl && normalizeModelUrl(configuredUrl, provider);
}

function readModelVariable({ env }: Project, provider: Provider): string | undefined {
  const model = readVariable(env, 'BXSHEF_EVAL_MODEL');
  const hasOpenAiVariables = readVariable(env, KEY_VARIABLES.openai) ?? readVariable(env, URL_VARIABLES.openai);
  return provider === 'anthropic' && hasOpenAiVariables && !model?.startsWith('claude') ? undefined : model;
}

/**
 * Validates `text` and returns it as a base URL. Errors never include `text`, which may be a key pasted into the wrong
 * variable.
 */
export function normalizeModelUrl(text: string, provider: Provider): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const [urlVariable, keyVariable] = [URL_VARIABLES[provider], KEY_VARIABLES[provider]];
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new CannotCheckError(
      t("The model's URL is not an http or https URL."),
      t('Correct --url, {urlVariable} or "eval.url".', { urlVariable }),
    );
  }
  if (url.username || url.password || url.search) {
    const nextStep = t('Correct --url, {urlVariable} or "eval.url"; a key goes in {keyVariable}.', {
      urlVariable,
      keyVariable,
    });
    throw new CannotCheckError(t("The model's URL has a user, a password or a query."), nextStep);
  }
  const suffix = provider === 'openai' ? /(\/chat\/completions|\/responses)?\/*$/ : /(\/v1(\/messages)?)?\/*$/;
  return url.origin + url.pathname.replace(suffix, '');
}

function isLocalUrl(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  const privateAddress = /^(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$/;
  const privateName = /^[^.]+$|\.(localhost|local|internal|lan)$/;
  return protocol === 'http:' || privateAddress.test(hostname) || privateName.test(hostname);
}
