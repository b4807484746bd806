export const REDACTION_MARKER = '[redacted]';

/**
 * A rule that matches one kind of private text. To keep scrubbing linear, each repetition in a pattern is bounded, or
 * cannot fail once started, or has a lookbehind that anchors it to the start of its run of characters.
 */
export interface ScrubRule {
  /** The kind of text that it matches, for messages: "a password". */
  name: string;
  /** Needs the flags `d` and `g`. If it has a group named `value`, only that group is private. */
  pattern: RegExp;
  /** An additional check on a match, for conditions that `pattern` cannot express. */
  accepts?: (value: string, context: MatchContext) => boolean;
}

/** A few dozen characters before and after a match. */
export interface MatchContext {
  before: string;
  after: string;
}
