import { isUtf8 } from 'node:buffer';
import { runInCallContext } from '../../core/call-context.js';
import { decodeText, isEncodingSupported } from '../../core/decode.js';
import { RequestError } from '../request-error.js';
import type { Ticket } from '../ticket.js';

export type Decoder = (bytes: Buffer) => string;

const RESEND_ADVICE = 'Save the ticket as a JSON file in UTF-8, and send it with curl --data-binary @ticket.json';
const MIN_REPLACED_CHARACTERS = 5;

export class UnknownEncodingError extends RequestError {
  constructor() {
    super(
      'VALIDATION_ERROR',
      'The text is not UTF-8, and Content-Type declares no charset; curl on Windows sends its arguments in the ' +
        `system's code page. ${RESEND_ADVICE}, or declare the charset, as in ` +
        "-H 'Content-Type: application/x-www-form-urlencoded; charset=windows-1251'.",
    );
  }
}

/** Decodes by the charset in `contentType`. With none, decodes as a file is: by BOM, as UTF-8, else as `encoding`. */
export function createDecoder(contentType: string, encoding: string | undefined): Decoder {
  const charset = /;\s*charset\s*=\s*["']?([\w.:-]+)/i.exec(contentType)?.[1];
  if (charset === undefined) return (bytes) => decodeUndeclared(bytes, encoding);
  if (!isEncodingSupported(charset)) {
    throw new RequestError(
      'VALIDATION_ERROR',
      `Content-Type declares the unknown charset ${charset}. ${RESEND_ADVICE}.`,
    );
  }
  return (bytes) => {
    try {
      return new TextDecoder(charset, { fatal: true }).decode(bytes);
    } catch {
      throw new RequestError(
        'VALIDATION_ERROR',
        `The text is not in ${charset}, as Content-Type says. ${RESEND_ADVICE}.`,
      );
    }
  };
}

function decodeUndeclared(bytes: Buffer, encoding: string | undefined): string {
  // decodeText rejects NUL, which is valid in a ticket.
  if (isUtf8(bytes)) return new TextDecoder().decode(bytes);
  const decoded = runInCallContext({ encoding }, () => decodeText(bytes));
  if (decoded.encoding === 'unknown') throw new UnknownEncodingError();
  return decoded.text;
}

/** Windows replaces each character that its code page lacks with "?". The sender can still resend the original. */
export function rejectReplacedText({ title, body }: Ticket): void {
  const text = `${title} ${body}`;
  const replacedCount = text.match(/\?{2,}/g)?.join('').length ?? 0;
  const letterCount = text.match(/\p{L}/gu)?.length ?? 0;
  if (replacedCount < MIN_REPLACED_CHARACTERS || replacedCount <= letterCount) return;
  throw new RequestError(
    'VALIDATION_ERROR',
    `The text is mostly "?": the sender's code page probably lacks its letters. ${RESEND_ADVICE}.`,
  );
}
