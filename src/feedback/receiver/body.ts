import { parseJsonTree } from '../../core/json.js';
import { runInEnglish } from '../../core/messages.js';
import { RequestError } from '../request-error.js';
import { truncateWithEllipsis } from '../ticket.js';
import { createDecoder, type Decoder } from './charset.js';

type FormField = [name: string, value: string];

const MAX_QUOTED_NAME_LENGTH = 40;
/** In a latin1 string: a UTF-8 BOM, a UTF-16 BOM, and the NUL bytes of UTF-16 may precede the bracket. */
const JSON_START_PATTERN = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[{[]/;

/**
 * Returns the unvalidated ticket in a request body. The format is detected from the content, because `curl
 * --data-binary` labels JSON as a form. Form fields are decoded separately, because curl takes some from files and
 * others from its arguments.
 */
export async function parseBody(bytes: Buffer, contentType: string = '', encoding?: string): Promise<unknown> {
  const decode = createDecoder(contentType, encoding);
  const latin1Body = bytes.toString('latin1');
  if (/^multipart\/form-data/i.test(contentType))
    return convertFormToTicket(await parseMultipartFields(latin1Body, contentType), decode);
  const isJson = JSON_START_PATTERN.test(latin1Body) || (/json/i.test(contentType) && !/^[\w.]+=/.test(latin1Body));
  return isJson ? parseJsonBody(decode(bytes)) : convertFormToTicket(parseFormFields(latin1Body), decode);
}

function parseJsonBody(text: string): unknown {
  const { error } = runInEnglish(() => parseJsonTree(text));
  if (error)
    throw createValidationError(`The request is not valid JSON at character ${error.offset + 1}: ${error.message}.`);
  try {
    return JSON.parse(text);
  } catch {
    throw createValidationError('The request is not valid JSON.');
  }
}

/** Returns latin1 strings. URLSearchParams knows UTF-8 only, and curl on Windows escapes the bytes of a code page. */
function parseFormFields(latin1Body: string): FormField[] {
  const pairs = latin1Body.replaceAll('+', ' ').split('&');
  return pairs
    .filter((pair) => pair.trim() !== '')
    .map((pair) => {
      const separatorIndex = pair.indexOf('=');
      if (separatorIndex === -1) {
        throw createValidationError(
          'The request is neither JSON nor name=value pairs. Encode & as %26, as curl --data-urlencode does.',
        );
      }
      return [
        decodePercentEscapes(pair.slice(0, separatorIndex)),
        decodePercentEscapes(pair.slice(separatorIndex + 1)),
      ];
    });
}

function decodePercentEscapes(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** Returns latin1 strings. */
async function parseMultipartFields(latin1Body: string, contentType: string): Promise<FormField[]> {
  try {
    const form = await new Response(latin1Body, { headers: { 'content-type': contentType } }).formData();
    return await Promise.all(
      [...form].map(async ([name, value]): Promise<FormField> => [
        name,
        typeof value === 'string' ? value : await value.text(),
      ]),
    );
  } catch {
    throw createValidationError('The request is not a valid multipart form.');
  }
}

function convertFormToTicket(latin1Fields: FormField[], decode: Decoder): unknown {
  const decodeLatin1 = (text: string): string => decode(Buffer.from(text, 'latin1'));
  const values = new Map<string, string>();
  const helped: string[] = [];
  for (const [latin1Name, latin1Value] of latin1Fields) {
    const name = decodeLatin1(latin1Name)
      .trim()
      .replace(/^context\.|\[\]$/g, '');
    const value = decodeLatin1(latin1Value);
    if (name === 'helped') helped.push(value);
    else if (values.getOrInsert(name, value) !== value) {
      throw createValidationError(
        `The field "${truncateWithEllipsis(name, MAX_QUOTED_NAME_LENGTH)}" occurs twice; only "helped" may repeat.`,
      );
    }
  }
  const fields = Object.fromEntries(values);
  return { ...fields, context: { ...fields, helped: helped.length > 0 ? helped : undefined } };
}

function createValidationError(message: string): RequestError {
  return new RequestError('VALIDATION_ERROR', message);
}
