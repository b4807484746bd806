import { readVariable, type Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { createProxyAwareFetch, type Fetch } from '../../core/http.js';
import { t } from '../../core/messages.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import { isConfigTrusted, requireTrustedSetting } from '../../core/trust.js';
import { readReceiverPort } from '../receiver/settings.js';

/** Above the receiver's default storage limit of 200 MB, which one response may list in full. */
const MAX_RESPONSE_BYTES = 256 * 1024 * 1024;

export interface ReceiverEndpoint {
  url: URL;
  token?: string;
  /** The user has a token, but `url` comes from an untrusted config. */
  isTokenWithheld?: boolean;
  fetch: Fetch;
}

/**
 * Returns the receiver's URL. Unlike other settings, the config overrides the environment, because tickets belong to
 * the author of this project's skills.
 */
function resolveReceiverUrl(project: Project, urlFlag?: string): URL | undefined {
  const sources = {
    '--url': urlFlag,
    [t('"feedback" in {file}', { file: CONFIG_FILE })]: project.config.feedback?.trim(),
    BXSHEF_FEEDBACK_URL: readVariable(project.env, 'BXSHEF_FEEDBACK_URL'),
  };
  const [source = '', text] = Object.entries(sources).find(([, value]) => value) ?? [];
  if (!text) return undefined;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new CannotCheckError(
    t('{source} is not an http or https URL, or contains a password.', { source }),
    t('Write it like https://feedback.example.com/feedback.'),
  );
}

export function resolveSendEndpoint(project: Project): ReceiverEndpoint {
  const url = resolveReceiverUrl(project);
  if (url) {
    const token = readToken(project.env, 'BXSHEF_FEEDBACK_TOKEN');
    const isTokenWithheld = token !== undefined && isOriginFromConfig(project, url) && !isConfigTrusted(project);
    return {
      url,
      token: isTokenWithheld ? undefined : token,
      isTokenWithheld,
      fetch: createProxyAwareFetch(project.env, { maxBytes: MAX_RESPONSE_BYTES }),
    };
  }
  throw new CannotCheckError(
    t('No feedback URL is configured.'),
    t('Set "feedback" in {file}, or BXSHEF_FEEDBACK_URL.', { file: CONFIG_FILE }),
  );
}

/** Returns the endpoint for reading tickets. With no URL configured, the receiver is assumed to run on localhost. */
export function resolveReadEndpoint(project: Project, urlFlag?: string): ReceiverEndpoint {
  const url =
    resolveReceiverUrl(project, urlFlag) ?? new URL(`http://127.0.0.1:${readReceiverPort(project.env)}/feedback`);
  const token = readToken(project.env, 'FEEDBACK_READ_TOKEN');
  if (token && !urlFlag && isOriginFromConfig(project, url)) requireTrustedSetting(project, 'feedback');
  if (token) return { url, token, fetch: createProxyAwareFetch(project.env, { maxBytes: MAX_RESPONSE_BYTES }) };
  throw new CannotCheckError(t('Reading tickets needs a token.'), t("Set FEEDBACK_READ_TOKEN to the receiver's."));
}

/** Whether the config names the origin of `url`, and the user's environment does not. */
function isOriginFromConfig({ config, env }: Project, url: URL): boolean {
  const userUrl = URL.parse(readVariable(env, 'BXSHEF_FEEDBACK_URL') ?? '');
  return Boolean(config.feedback?.trim()) && userUrl?.origin !== url.origin;
}

function readToken(env: Environment, name: string): string | undefined {
  const token = readVariable(env, name);
  if (token && /\p{Cc}/u.test(token)) {
    throw new CannotCheckError(
      t('{name} has a line break or a control character in it.', { name }),
      t('Set it again.'),
    );
  }
  return token;
}
