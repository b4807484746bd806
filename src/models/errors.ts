import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';

/**
 * - `setup`: every call will fail the same way (key, model, URL, balance), so the run must stop.
 * - `busy`: the endpoint is rate limiting or overloaded.
 * - `outage`: the connection failed or timed out.
 * - `answer`: this answer is truncated, refused or malformed; a retry may succeed.
 * - `request`: the endpoint rejects this particular request.
 */
export type FailureKind = 'setup' | 'busy' | 'outage' | 'answer' | 'request';

function getDefaultNextStep(kind: FailureKind): string {
  return {
    setup: t('Check the key, the model and the URL; see docs/eval.md.'),
    busy: t('Try again later, or with a lower --concurrency.'),
    outage: t('Check that the endpoint is up, or raise --request-timeout.'),
    answer: t('Try again, or use another model.'),
    request: t('Check that the model takes requests of this kind and size.'),
  }[kind];
}

export function getContextLengthAdvice(): string {
  return t(
    "Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp), or use a model with a longer one.",
  );
}

export function getToolSupportAdvice(): string {
  return t(
    'Use a model that can call tools, and turn that on in the server (--jinja for llama.cpp, --enable-auto-tool-choice for vLLM).',
  );
}

/** After this many consecutive `request` failures, the remaining requests are expected to be rejected too. */
export const MAX_CONSECUTIVE_REJECTIONS = 4;

export interface FailureDetails {
  nextStep?: string;
  status?: number;
  retryAfterMs?: number;
  /** The endpoint's error text, for matching in code. `message` is localized. */
  detail?: string;
}

export class ModelError extends CannotCheckError {
  readonly status: number | undefined;
  readonly retryAfterMs: number | undefined;
  readonly detail: string | undefined;

  constructor(
    readonly kind: FailureKind,
    message: string,
    { nextStep = getDefaultNextStep(kind), status, retryAfterMs, detail }: FailureDetails = {},
  ) {
    super(message, nextStep);
    this.status = status;
    this.retryAfterMs = retryAfterMs;
    this.detail = detail;
  }
}

/** The endpoint cannot process the prompt or its tools as sent, so its answers would be meaningless. */
export class IncompatibleEndpointError extends ModelError {
  constructor(message: string, details: FailureDetails) {
    super('request', message, details);
  }
}
