import { createHash } from 'node:crypto';
import { writeFileAtomic } from '../core/atomic-write.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { readStoredFile } from '../core/stored.js';

const computeChecksum = (content: unknown): string =>
  createHash('sha256').update(JSON.stringify(content)).digest('hex');

/** Writes JSON with a `version` and a checksum, so that a manually edited score is detected. */
export function writeChecksummedJson(file: string, content: object, version: number = 1): void {
  const text = JSON.stringify({ version, seal: computeChecksum(content), ...content }, null, 2);
  writeFileAtomic(file, `${text}\n`);
}

/**
 * Reads a file of `writeChecksummedJson`, and throws if its checksum is wrong. `version` is the current format, and
 * `upgrade` converts earlier ones.
 */
export function readChecksummedJson<Content>(
  file: string,
  recoveryHint: string,
  { version = 1, upgrade = (content: Content, _storedVersion: number): Content => content } = {},
): Content {
  return readStoredFile(file, {
    version,
    read: ({ seal, ...content }, storedVersion) =>
      seal === computeChecksum(content) ? upgrade(content as Content, storedVersion) : undefined,
    damaged: () => new CannotCheckError(t('{file} was edited by hand or is damaged.', { file }), recoveryHint),
  });
}
