import {
  toArrayOrEmpty,
  toOptionalNumber,
  toRecordOrEmpty,
  toOptionalString,
  toStringOrEmpty,
  tryParseJson,
  type JsonObject,
} from '../core/records.js';

export interface ErrorBody {
  /** False if the body has no field that marks an error. */
  isError: boolean;
  /** The HTTP status that the body states. */
  status: number | undefined;
  /** The error code and message, followed by those of the upstream provider. */
  detail: string;
  retryAfterMs: number | undefined;
}

const MAX_NESTING_DEPTH = 3;
const MILLISECONDS_BY_UNIT: Record<string, number> = { ms: 1, m: 60_000, s: 1000, h: 3_600_000 };
const DURATION_PART =
  /(\d{1,9}(?:\.\d+)?) ?(ms|milliseconds?|s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?)(?![a-z]) ?/giy;

/** Parses the error formats of OpenAI, Anthropic, Google (which may send an array) and gateways that wrap them. */
export function parseErrorBody(body: unknown, depth: number = 0): ErrorBody {
  const envelope = toRecordOrEmpty(Array.isArray(body) ? body[0] : body);
  const error = envelope.error || toRecordOrEmpty(toArrayOrEmpty(envelope.choices)[0]).error;
  const fields = toRecordOrEmpty(error);
  const message =
    toOptionalString(error) ??
    toOptionalString(fields.message) ??
    toOptionalString(envelope.message) ??
    toOptionalString(body) ??
    JSON.stringify(body ?? null);
  const label = toOptionalString(fields.code) ?? toOptionalString(fields.type);
  const param = toOptionalString(fields.param);
  const upstream =
    depth < MAX_NESTING_DEPTH ? parseUpstreamError(fields.metadata ?? envelope.metadata, depth) : undefined;
  const details = toArrayOrEmpty(fields.details).map(toRecordOrEmpty);
  const quotaIds = details.flatMap(({ violations }) =>
    toArrayOrEmpty(violations).flatMap((violation) => toOptionalString(toRecordOrEmpty(violation).quotaId) ?? []),
  );
  return {
    isError: Boolean(error) || envelope.success === false,
    status: [fields.code, fields.status].map(Number).find((code) => code >= 400 && code < 600),
    detail: [
      label && `${label}:`,
      message,
      param && !message.includes(param) && `(${param})`,
      upstream && `- ${upstream.detail}`,
      quotaIds.length > 0 && `(${quotaIds.join(', ')})`,
    ]
      .filter(Boolean)
      .join(' '),
    retryAfterMs: getRetryDelay(fields, details, message) ?? upstream?.retryAfterMs,
  };
}

/** OpenRouter puts the upstream provider's body in `metadata.raw`: as text, as JSON in a string, or under `data`. */
function parseUpstreamError(metadata: unknown, depth: number): ErrorBody | undefined {
  const { raw } = toRecordOrEmpty(metadata);
  const content = toRecordOrEmpty(raw).data ?? raw;
  if (!content) return undefined;
  return parseErrorBody(typeof content === 'string' ? (tryParseJson(content) ?? content) : content, depth + 1);
}

/** Returns the longest delay that is stated: Google's `retryDelay` is its message's delay rounded down. */
function getRetryDelay({ retryAfter }: JsonObject, details: JsonObject[], message: string): number | undefined {
  const seconds = toOptionalNumber(retryAfter);
  const delays = [
    seconds === undefined ? undefined : seconds * 1000,
    parseDuration(/(?:retry|try again) (?:in|after) (\d.{0,60})/i.exec(message)?.[1] ?? ''),
    ...details.map(({ retryDelay }) => parseDuration(toStringOrEmpty(retryDelay))),
  ].filter((delay) => delay !== undefined);
  return delays.length > 0 ? delays.reduce((maxDelay, delay) => Math.max(maxDelay, delay)) : undefined;
}

/** Parses the duration at the start of `text`, such as "820ms", "1m26.4s" or "20 seconds", into milliseconds. */
function parseDuration(text: string): number | undefined {
  let total: number | undefined;
  for (const [, amount, unit] of text.toLowerCase().matchAll(DURATION_PART)) {
    total = (total ?? 0) + Number(amount) * MILLISECONDS_BY_UNIT[/^(ms|milli)/.test(unit!) ? 'ms' : unit![0]!]!;
  }
  return total;
}
