const STRING_OR_COMMENT = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(\/\*.*?\*\/|(?:\/\/|#(?!\[))[^\n]*)/gs;

/** Replaces `//`, `#` and block comments with spaces. Line endings are kept, so line numbers do not change. */
export function stripCodeComments(text: string): string {
  return text.replace(STRING_OR_COMMENT, (match, comment?: string) =>
    comment ? comment.replace(/[^\n]+/g, ' ') : match,
  );
}
