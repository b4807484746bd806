import { isMostlyUtf8 } from '../core/decode.js';
import type { TextFile } from '../core/text-file.js';

/** Whether `file` is UTF-8 apart from some invalid bytes, so that the rest of its text is correct. */
export function isDamagedUtf8({ encoding, text, bom }: TextFile): boolean {
  return encoding === 'unknown' && ((bom && !text.includes('\0')) || isMostlyUtf8(text));
}

/** Returns the offset of the first invalid byte or NUL in a file that failed to decode. */
export function findInvalidByte({ text }: TextFile): number {
  return Math.max(0, text.search(/[\0\ufffd]/));
}

/** Whether `file` is in an encoding that was not specified, so that no check can rely on its text. */
export function isUndecodable(file: TextFile | undefined): boolean {
  return file?.encoding === 'unknown' && !isDamagedUtf8(file);
}
