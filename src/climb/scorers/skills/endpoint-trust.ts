import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import type { Project } from '../../../core/project.js';
import { isConfigTrusted, trustConfig } from '../../../core/trust.js';
import { KEY_VARIABLES, resolveModel, type ModelChoice } from '../../../models/settings.js';
import type { ModelSettings } from '../../../models/types.js';

export interface StoredEndpoint {
  options: ModelChoice;
  /** Whether the URL came from `--url`, so that the environment cannot override it. */
  urlByFlag: boolean;
  /** Whether the user chose or trusted the URL. `loadSkillsContext` overwrites any stored value. */
  isUrlTrusted?: boolean;
}

/**
 * Represents the stored endpoint as a config in the climb's directory, so that it uses the trust store outside the
 * repository.
 */
function buildEndpointProject(project: Project, stateDirectory: string, { options }: StoredEndpoint): Project {
  const provider = options.provider === 'anthropic' ? 'anthropic' : 'openai';
  return { ...project, configDir: stateDirectory, config: { eval: { url: options.url, provider } } };
}

/** Records that the user gave this climb's endpoint with `--url`. */
export function trustEndpoint(project: Project, stateDirectory: string, endpoint: StoredEndpoint): void {
  if (endpoint.urlByFlag) trustConfig(buildEndpointProject(project, stateDirectory, endpoint));
}

export function isEndpointTrusted(project: Project, stateDirectory: string, endpoint: StoredEndpoint): boolean {
  return isConfigTrusted(buildEndpointProject(project, stateDirectory, endpoint));
}

/** Throws if a key would go to a URL that only `.belay/` names: that directory may come from a checkout. */
export function requireTrustedEndpoint(
  project: Project,
  { isUrlTrusted }: StoredEndpoint,
  { url, key, provider }: ModelSettings,
): void {
  if (key === undefined || isUrlTrusted || url === resolveModel(project, { provider })?.url) return;
  throw new CannotCheckError(
    t("The climb's stored endpoint is {url}, and it is not trusted with {variable}.", {
      url,
      variable: KEY_VARIABLES[provider],
    }),
    t('If that URL is yours, set it in BXSHEF_EVAL_URL (ANTHROPIC_BASE_URL for anthropic), or pass --trust-config.'),
  );
}
