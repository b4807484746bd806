import { t } from '../../../core/messages.js';
import type { Drift, Mention } from '../../mention.js';
import type { ClassShape } from '../declarations/shapes.js';
import type { NodeKind, NodeOf } from '../syntax/ast.js';
import type { Scope } from '../types/scope.js';

/** A check of the AST nodes of the listed `kinds`. It gets expression types from `scope`. */
export interface NodeCheck<K extends NodeKind = NodeKind> {
  kinds: K[];
  check(node: NodeOf<K>, scope: Scope): MentionClaim[];
}

/** A provisional mention. If `needs` is set, its drift is reported only when the skills provide that evidence. */
export type MentionClaim = Mention & {
  needs?: RequiredEvidence;
  /** True if the class was guessed from its short name and does have this member. */
  confirmsGuess?: boolean;
};

export type RequiredEvidence =
  /** The class was guessed from its short name, so the skill must also use an existing member of it. */
  | { of: 'class' }
  /** The method may be the example's own, so a second example must also expect it from the library. */
  | { of: 'another-example'; example: ClassShape };

export function createDeprecationDrift(symbol: string, text: string): Drift {
  const message = text
    ? t('{symbol} is deprecated. The code says: "{text}"', { symbol, text })
    : t('{symbol} is deprecated. Recommend what replaces it.', { symbol });
  return { status: 'drift', kind: 'deprecated', proven: false, message, suggestions: [] };
}

export function appendSignature(problem: string, signature: string | undefined): string {
  return signature ? t('{problem} The code declares: {signature}.', { problem, signature }) : problem;
}
