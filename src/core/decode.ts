import { getCallContext } from './call-context.js';

export interface DecodedText {
  /** The text without the byte order mark. Line endings are unchanged. */
  text: string;
  /** A WHATWG encoding name, or `unknown` if decoding failed. Then `text` is UTF-8 with U+FFFD for each invalid byte. */
  encoding: string;
  bom: boolean;
}

/** Maps the first two bytes of a byte order mark, in hex, to the encoding. */
const BOM_ENCODINGS: Record<string, string> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** UTF-16 has a NUL byte for each ASCII character, spaces included, so its ratio is far higher. */
const MAX_STRAY_NUL_RATIO = 0.02;
/** Three letters, or typographic punctuation. Text in a code page almost never forms these by accident. */
const UTF8_EVIDENCE = /^\p{L}{3,}$|[\u2010-\u2026]/u;

/** Decodes `bytes` by their byte order mark, else as UTF-8, else in the encoding that the user specified. */
export function decodeText(bytes: Buffer): DecodedText {
  const bomEncoding = BOM_ENCODINGS[bytes.toString('hex', 0, 2)];
  const bom = bomEncoding !== undefined;
  const { encoding: specifiedEncoding } = getCallContext();
  for (const label of bom ? [bomEncoding] : ['utf-8', ...(specifiedEncoding ? [specifiedEncoding] : [])]) {
    // A single-byte code page accepts any bytes, so it would corrupt every valid character of a damaged UTF-8 file.
    if (!bom && label !== 'utf-8' && isMostlyUtf8(bytes.toString())) break;
    const decoder = new TextDecoder(label, { fatal: true });
    try {
      const text = decoder.decode(bytes);
      // NUL is valid in every encoding, but occurs only in binary data and in UTF-16 that was decoded as bytes.
      if (!text.includes('\0')) return { text, encoding: decoder.encoding, bom };
    } catch {
      // The bytes are invalid in this encoding.
    }
  }
  return { text: new TextDecoder().decode(bytes), encoding: 'unknown', bom };
}

export function isEncodingSupported(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label).encoding);
  } catch {
    return false;
  }
}

/** Whether `text`, a lossy decoding as UTF-8, is correct apart from some invalid bytes. */
export function isMostlyUtf8(text: string): boolean {
  if (text.length - text.replaceAll('\0', '').length > text.length * MAX_STRAY_NUL_RATIO) return false;
  const runs: string[] = text.match(/\P{ASCII}+/gu) ?? [];
  const characters = runs.join('');
  const validCount = characters.replaceAll('\ufffd', '').length;
  return 2 * validCount >= characters.length || runs.some((run) => !run.includes('\ufffd') && UTF8_EVIDENCE.test(run));
}
