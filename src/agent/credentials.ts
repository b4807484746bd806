import { readVariable, type Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { validateApiKey } from '../models/secrets.js';

/**
 * Parses the http or https URL from `variable`. The error omits `text`, which may be a key pasted into the wrong
 * variable.
 */
export function parseEndpointUrl(text: string, variable: string): URL {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text);
  throw new CannotCheckError(t('{variable} is not an http or https URL.', { variable }), t('Correct it, or unset it.'));
}

/** Returns the key in `variable`, or an empty string if it is unset. */
export function readApiKey(env: Environment, variable: string): string {
  const key = readVariable(env, variable) ?? '';
  validateApiKey(key, variable);
  return key;
}
