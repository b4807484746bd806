import { readFileSync, statSync } from 'node:fs';
import { decodeText, type DecodedText } from './decode.js';
import { CannotCheckError, getErrorCode, getErrorMessage } from './errors.js';
import { MAX_TEXT_FILE_BYTES } from './limits.js';
import { t } from './messages.js';

export interface TextFile extends DecodedText {
  path: string;
}

export class UnreadableFileError extends CannotCheckError {
  constructor(
    path: string,
    readonly reason: string,
    nextStep: string,
  ) {
    super(t('Cannot read {path}: {reason}.', { path, reason }), nextStep);
  }
}

/** Reads and decodes a text file that a user wrote. Throws an `UnreadableFileError` if it cannot be read or decoded. */
export function readTextFile(path: string, maxBytes: number = MAX_TEXT_FILE_BYTES): TextFile {
  const file = readTextFileLossy(path, maxBytes);
  requireKnownEncoding(file);
  return file;
}

export function requireKnownEncoding({ path, encoding }: TextFile): void {
  if (encoding !== 'unknown') return;
  throw new UnreadableFileError(path, t('it is neither UTF-8 nor UTF-16 with a byte order mark'), getEncodingAdvice());
}

export function getEncodingAdvice(): string {
  return t('Save it as UTF-8, or specify its encoding with --encoding NAME, such as --encoding windows-1251.');
}

/** As `readTextFile`, but invalid bytes become U+FFFD. For source code, logs, and callers that report the encoding. */
export function readTextFileLossy(path: string, maxBytes: number = MAX_TEXT_FILE_BYTES): TextFile {
  try {
    const stats = statSync(path);
    // Reading a pipe or a device could block forever.
    if (!stats.isFile())
      throw new UnreadableFileError(path, t('it is not a regular file'), t('Put a text file there.'));
    if (stats.size > maxBytes) {
      const reason = t('it has {bytes, plural, one {# byte} other {# bytes}}, over the limit of {limit} MB', {
        bytes: stats.size,
        limit: maxBytes / 1024 / 1024,
      });
      throw new UnreadableFileError(path, reason, t('Split it into smaller files.'));
    }
    return { path, ...decodeText(readFileSync(path)) };
  } catch (error) {
    if (error instanceof UnreadableFileError) throw error;
    throw new UnreadableFileError(path, ...describeReadError(error));
  }
}

function describeReadError(error: unknown): [reason: string, nextStep: string] {
  switch (getErrorCode(error)) {
    case 'ENOENT':
      return [t('it does not exist, or is a link to nothing'), t('Check the path.')];
    case 'ELOOP':
      return [t('it is a link that leads back to itself'), t('Replace the link with a file.')];
    case 'EACCES':
      return [t('permission was denied'), t('Make it readable.')];
    default:
      return [getErrorMessage(error), t('Check the path.')];
  }
}
