import { formatAlternatives } from '../core/lists.js';
import { t } from '../core/messages.js';

/**
 * An occurrence of a name in a text, with its resolution. `symbol` is `A\B`, `A\B::member` or the name of an export.
 */
export type Mention = { offset: number; symbol: string } & Resolution;

/** The result of looking a name up in the library. */
export type Resolution = { status: 'found' } | Drift | Unchecked;

/** A mismatch between the text and the library's code. */
export interface Drift {
  status: 'drift';
  kind:
    | 'unknown-class'
    | 'wrong-case'
    | 'namespace-as-class'
    | 'unknown-member'
    | 'call-signature'
    | 'invalid-override'
    | 'deprecated'
    | 'php-syntax'
    | 'unknown-bitrix-name'
    | 'unknown-export'
    | 'unknown-option'
    | 'unknown-command'
    | 'unknown-config-key'
    | 'unknown-rest-name'
    | 'deprecated-rest-name';
  /** False if the mismatch is only probable. Unproven drift is never an error. */
  proven: boolean;
  /** States the problem and the fix. */
  message: string;
  suggestions: string[];
  /** The declared signature of the callee, or of the first suggestion. */
  signature?: string;
}

export interface Unchecked {
  status: 'unchecked';
  /** The category under which the coverage report counts the name. */
  cause: UncheckedCause;
  /** Why this particular name was not checked. */
  reason: string;
  /** The message of a finding. Set if a whole example was skipped that the author expects to be checked. */
  warning?: string;
}

export type UncheckedCause =
  /** The name belongs to a package that is not under `--code`. */
  | 'outside-code'
  /** The name belongs to Bitrix, so checking it needs a portal's name index. */
  | 'bitrix'
  /** The name may be defined at run time, like a magic method or a generated class. */
  | 'dynamic'
  /** The owner is unknown, as for a variable of unknown type or a short name without an import. */
  | 'unclear-owner'
  /** The example declares the name, or may declare it. */
  | 'example'
  | 'placeholder'
  /** A whole example, in a language that lint cannot read. */
  | 'unsupported-language'
  /** A whole example, on which the parser failed. */
  | 'unparsed'
  | 'shown-as-wrong'
  | 'ignored';

export const FOUND: Resolution = { status: 'found' };

export function createUnchecked(cause: UncheckedCause, reason: string): Unchecked {
  return { status: 'unchecked', cause, reason };
}

/** Returns one unchecked mention that represents a whole example, whose names are unknown because it did not parse. */
export function createUnparsedMention(language: string, cause: 'too-deep' | 'syntax'): Mention {
  const reason = cause === 'too-deep' ? t('it is nested too deeply') : t('the parser cannot recover from its syntax');
  const warning = t('This {language} example was not checked: {reason}. Split or simplify it.', { language, reason });
  return { offset: 0, symbol: language, ...createUnchecked('unparsed', reason), warning };
}

/** Returns the last sentence of a message: up to three `suggestions`, or `fallback` if there are none. */
export function formatAdvice(suggestions: readonly string[], fallback: string): string {
  return suggestions.length > 0
    ? t('Did you mean {names}?', { names: formatAlternatives(suggestions.slice(0, 3)) })
    : fallback;
}
