import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

const MAX_SOURCE_MEGABYTES = 32;

/** Throws for a file over the limit. Skipping it would report the names that it declares as unknown. */
export function requireSourceSize(file: string, byteCount: number): void {
  if (byteCount <= MAX_SOURCE_MEGABYTES * 1024 * 1024) return;
  const reason = t('it has {bytes, plural, one {# byte} other {# bytes}}, over the limit of {limit} MB', {
    bytes: byteCount,
    limit: MAX_SOURCE_MEGABYTES,
  });
  throw new CannotCheckError(
    t('Cannot read {file}: {reason}.', { file, reason }),
    t('Move the file, or give --code a directory that does not contain it.'),
  );
}
