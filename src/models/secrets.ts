import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

/** Shorter values are placeholders, such as `x` for a local server. Redacting them would corrupt the text. */
const MIN_SECRET_LENGTH = 6;

/**
 * Replaces each of `secrets` in `text` with `[key]`. Endpoints echo a rejected key, so apply this before printing or
 * storing their messages.
 */
export function redactSecrets(text: string, secrets: readonly (string | undefined)[]): string {
  let redacted = text;
  for (const secret of secrets) {
    if (secret === undefined || secret.length < MIN_SECRET_LENGTH) continue;
    const jsonEscaped = JSON.stringify(secret).slice(1, -1);
    for (const encodedSecret of [secret, jsonEscaped, jsonEscaped.replaceAll('/', '\\/'), encodeURIComponent(secret)]) {
      redacted = redacted.replaceAll(encodedSecret, '[key]');
    }
  }
  return redacted;
}

/** Throws unless `key`, the value of `variable`, is printable ASCII, as an HTTP header requires. */
export function validateApiKey(key: string, variable: string): void {
  if (!/[^\x20-\x7e]/.test(key)) return;
  throw new CannotCheckError(
    t('{variable} contains a character outside printable ASCII.', { variable }),
    t('Copy the key again.'),
  );
}
