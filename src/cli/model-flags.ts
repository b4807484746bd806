import { Flags, type Interfaces } from '@oclif/core';
import { t } from '../core/messages.js';
import type { ModelChoice } from '../models/settings.js';

/** A flag for a non-negative decimal number. `expected` describes the valid range in the error message. */
export const decimalFlag = Flags.custom<number, { accepts: (value: number) => boolean; expected: () => string }>({
  parse(input, _context, { accepts, expected }) {
    if (/^(\d+\.?\d*|\.\d+)$/.test(input) && accepts(Number(input))) return Promise.resolve(Number(input));
    return Promise.reject(new Error(t('Expected {expected} but received: {input}', { expected: expected(), input })));
  },
});

const helpGroup = 'MODEL';

export const modelFlags = {
  provider: Flags.option({
    options: ['openai', 'anthropic', 'offline'] as const,
    summary: "The model's API; openai is any compatible endpoint, and offline matches words",
    description: 'Default: openai when BXSHEF_EVAL_KEY or a local BXSHEF_EVAL_URL is set.',
    helpGroup,
  })(),
  model: Flags.string({ summary: "The model's name (BXSHEF_EVAL_MODEL)", helpValue: 'NAME', helpGroup }),
  url: Flags.string({ summary: "The API's base URL (BXSHEF_EVAL_URL)", helpValue: 'URL', helpGroup }),
  'reasoning-effort': Flags.string({
    summary: 'How much the model reasons, such as low or high',
    helpValue: 'LEVEL',
    helpGroup,
  }),
  'request-timeout': decimalFlag({
    summary: 'Seconds to wait for one answer (default 120)',
    accepts: (seconds) => seconds > 0 && seconds <= 86_400,
    expected: () => t('seconds, above 0 and up to 86400,'),
    helpValue: 'SECONDS',
    helpGroup,
  }),
  retries: Flags.integer({ summary: 'Retries of a failed call (default 3)', min: 0, helpValue: 'N', helpGroup }),
};

export function parseModelFlags(flags: Partial<Interfaces.InferredFlags<typeof modelFlags>>): ModelChoice {
  return {
    provider: flags.provider,
    model: flags.model,
    url: flags.url,
    reasoningEffort: flags['reasoning-effort'],
    timeoutSeconds: flags['request-timeout'],
    retries: flags.retries,
  };
}
