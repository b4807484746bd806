import { readFileSync, statSync } from 'node:fs';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { readTextFileLossy, requireKnownEncoding } from '../../core/text-file.js';
import type { Image } from '../../models/types.js';

/** A text or an image that is sent to the judge. */
export type JudgeInput = { text: string; image?: undefined } | { image: Image; text?: undefined };

/** The lowest size limit among the supported APIs. */
const MAX_IMAGE_BYTES = 5 * 1024 * 1024;

const SIGNATURES: [Image['mediaType'], RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF[^]{4}WEBP/],
];

/** Reads `file` as an image if its first bytes match a signature, regardless of its name, and otherwise as text. */
export function readJudgeInput(file: string): JudgeInput {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile() && stats.size > MAX_IMAGE_BYTES) {
    throw new CannotCheckError(
      t('{file} is over {count} MB.', { file, count: MAX_IMAGE_BYTES / 1024 / 1024 }),
      t('Scale it down or split it.'),
    );
  }
  const data = stats?.isFile() ? readFileSync(file) : Buffer.alloc(0);
  const mediaType = SIGNATURES.find(([, signature]) => signature.test(data.toString('latin1', 0, 12)))?.[0];
  return mediaType ? { image: { mediaType, data } } : { text: readTextInput(file) };
}

export function readTextInput(file: string): string {
  const textFile = readTextFileLossy(file);
  const { text } = textFile;
  if (text.includes('\0') || text.startsWith('%PDF-')) {
    throw new CannotCheckError(
      t('{file} is not text.', { file }),
      t('Give text; work and examples may also be PNG, JPEG, GIF or WebP.'),
    );
  }
  requireKnownEncoding(textFile);
  if (text.trim() === '')
    throw new CannotCheckError(t('{file} is empty.', { file }), t('Check the command that writes it.'));
  return text.replace(/\r\n?/g, '\n').trim();
}
