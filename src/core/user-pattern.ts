import { createContext, Script } from 'node:vm';
import { CannotCheckError } from './errors.js';
import { t } from './messages.js';

const TIMEOUT_SECONDS = 2;

export class PatternTimeoutError extends CannotCheckError {}

const context = createContext();
const script = new Script('match()');

/**
 * Calls `match`, which applies a user's `pattern` synchronously, and throws a `PatternTimeoutError` if it backtracks
 * for too long. Only the timeout of `node:vm` can interrupt a regular expression on this thread.
 */
export function matchWithTimeout<Result>(pattern: RegExp, match: () => Result): Result {
  context.match = match;
  try {
    return script.runInContext(context, { timeout: TIMEOUT_SECONDS * 1000 }) as Result;
  } catch (error) {
    // The error belongs to the other context, so it is no instance of this context's Error.
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new PatternTimeoutError(
      t('The pattern {pattern} timed out after {seconds} s.', {
        pattern: `/${pattern.source}/`,
        seconds: TIMEOUT_SECONDS,
      }),
      t('Remove nested quantifiers such as (a+)+ from it.'),
    );
  } finally {
    context.match = undefined;
  }
}
