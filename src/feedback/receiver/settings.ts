import { isIP } from 'node:net';
import { isEncodingSupported } from '../../core/decode.js';
import { readVariable, type Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { StoreLimits } from '../store/store.js';

const DEFAULT_PORT = 8787;

export interface ReceiverSettings extends StoreLimits {
  /** If unset, sending needs no token. */
  sendToken?: string;
  /** If unset, reading over HTTP is disabled. */
  readToken?: string;
  readRemote: boolean;
  /** `1` for any private address, or the proxy's host name. */
  trustProxy?: string;
  /** A limit per minute, like `rateTotal` and `authFailures`. 0 disables it. */
  ratePerAddress: number;
  rateTotal: number;
  authFailures: number;
  /** The timeout for receiving a whole request, and for in-flight requests at shutdown. */
  requestTimeoutMs: number;
  /** The encoding of a request body that is not UTF-8 and declares no charset. */
  encoding?: string;
}

/** Reads the settings from `env`, with defaults for unset variables. */
export function readReceiverSettings(env: Environment): ReceiverSettings {
  return {
    sendToken: readVariable(env, 'FEEDBACK_TOKEN'),
    readToken: readVariable(env, 'FEEDBACK_READ_TOKEN'),
    readRemote: readVariable(env, 'FEEDBACK_READ_REMOTE') === '1',
    trustProxy: readTrustProxy(env),
    ratePerAddress: readNumber(env, 'FEEDBACK_RATE', 20, INTEGER_CONSTRAINT),
    rateTotal: readNumber(env, 'FEEDBACK_RATE_TOTAL', 300, INTEGER_CONSTRAINT),
    authFailures: readNumber(env, 'FEEDBACK_AUTH_FAILS', 5, INTEGER_CONSTRAINT),
    maxFiles: readNumber(env, 'FEEDBACK_MAX_FILES', 20_000, INTEGER_CONSTRAINT),
    maxMegabytes: readNumber(env, 'FEEDBACK_MAX_MB', 200, DECIMAL_CONSTRAINT),
    retentionDays: readNumber(env, 'FEEDBACK_RETENTION_DAYS', 0, DECIMAL_CONSTRAINT),
    requestTimeoutMs: Math.ceil(1000 * readNumber(env, 'FEEDBACK_TIMEOUT_SECONDS', 30, TIMEOUT_CONSTRAINT)),
    encoding: readEncoding(env),
  };
}

export function readReceiverPort(env: Environment): number {
  return readNumber(env, 'PORT', DEFAULT_PORT, PORT_CONSTRAINT);
}

type NumberConstraint = [expected: () => string, fits: (value: number) => boolean];

const INTEGER_CONSTRAINT: NumberConstraint = [() => t('a whole number, 0 or more'), Number.isInteger];
const DECIMAL_CONSTRAINT: NumberConstraint = [() => t('a number, 0 or more'), Number.isFinite];
const TIMEOUT_CONSTRAINT: NumberConstraint = [
  () => t('a number above 0, up to 3600'),
  (value) => value > 0 && value <= 3600,
];
const PORT_CONSTRAINT: NumberConstraint = [
  () => t('a port from 0 to 65535'),
  (value) => Number.isInteger(value) && value <= 65_535,
];

function readNumber(
  env: Environment,
  name: string,
  fallback: number,
  [describeExpected, isValid]: NumberConstraint,
): number {
  const text = readVariable(env, name);
  if (text === undefined) return fallback;
  if (/^\d+(?:\.\d+)?$/.test(text) && isValid(Number(text))) return Number(text);
  throw new CannotCheckError(
    t('{name} is "{text}".', { name, text }),
    t('Set it to {expected}, or unset it for {fallback}.', { expected: describeExpected(), fallback }),
  );
}

function readEncoding(env: Environment): string | undefined {
  const text = readVariable(env, 'FEEDBACK_ENCODING');
  if (text === undefined || isEncodingSupported(text)) return text;
  throw new CannotCheckError(
    t('{name} is "{text}".', { name: 'FEEDBACK_ENCODING', text }),
    t('Set it to an encoding name such as windows-1251, or unset it.'),
  );
}

function readTrustProxy(env: Environment): string | undefined {
  const text = readVariable(env, 'TRUST_PROXY');
  if (text === undefined || text === '0') return undefined;
  if (text === '1' || isIP(text) || /^(?!(?:true|false|yes|no|\d+)$)[\w.-]+$/i.test(text)) return text;
  throw new CannotCheckError(
    t('{name} is "{text}".', { name: 'TRUST_PROXY', text }),
    t("Set it to 1 or to the proxy's host name, or unset it."),
  );
}
