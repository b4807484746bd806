import { CannotCheckError, getErrorCode, getErrorMessage } from '../core/errors.js';
import { t } from '../core/messages.js';
import { formatDidYouMean } from '../core/spelling.js';
import { formatUsageError } from './usage-errors.js';

interface UsageError extends Error {
  flags?: string[];
  parse?: { input?: { flags?: object } };
}

/**
 * Formats any `error` as its cause and the next step. `debug` appends the stack trace. For a `SuppressedError`, formats
 * the original error, then the error from disposal.
 */
export function describeFailure(error: unknown, debug: boolean): string {
  if (error instanceof SuppressedError)
    return `${describeFailure(error.suppressed, debug)}\n${describeFailure(error.error, debug)}`;
  const [cause, nextStep] = explainError(error);
  const trace = debug && error instanceof Error ? `\n${error.stack}` : '';
  return `bxshef: ${cause}\n${nextStep}${trace}`;
}

function explainError(error: unknown): [cause: string, nextStep: string] {
  if (error instanceof CannotCheckError) return [error.message, error.nextStep];
  if (isUsageError(error)) {
    const knownFlags = Object.keys(error.parse?.input?.flags ?? {}).map((flag) => `--${flag}`);
    const hint = error.flags?.[0] ? formatDidYouMean(error.flags[0], knownFlags) : '';
    return [formatUsageError(error) + hint, t('Add --help to see the usage.')];
  }
  if (getErrorCode(error)?.match(/^E[A-Z]+$/))
    return [getErrorMessage(error), t('A system call failed. Fix the cause and retry.')];
  return [
    t('Unexpected error: {cause}', { cause: getErrorMessage(error) }),
    t('This is a bug. Run again with BXSHEF_DEBUG=1 and report the output.'),
  ];
}

function isUsageError(error: unknown): error is UsageError {
  // oclif rethrows an error from a flag's own parser with this prefix, and without its `oclif` property.
  return error instanceof Error && ('oclif' in error || error.message.startsWith('Parsing --'));
}
