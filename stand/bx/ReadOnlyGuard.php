<?php

declare(strict_types=1);

namespace Bxshef;

/** Rejects accidental writes in the `sql` command. Only a SELECT-only database account is a guarantee. */
final class ReadOnlyGuard
{
    private const STRINGS_AND_COMMENTS = <<<'REGEX'
        ~'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|`[^`]*+`|/\*(?!M?!).*?\*/|(?:\#|--(?=[\x00-\x20]))[^\n]*+~s
        REGEX;

    public static function checkStatement(string $sql): void
    {
        $strippedSql = rtrim(preg_replace(self::STRINGS_AND_COMMENTS, ' ', $sql) ?? '', "; \t\r\n");
        $problem = match (true) {
            !preg_match('/^[\s(]*(SELECT|SHOW|DESC|DESCRIBE|EXPLAIN|WITH)\b/i', $strippedSql)
                => new Phrase('it does not begin as one'),
            str_contains($strippedSql, ';') => new Phrase('there are several'),
            str_contains($strippedSql, '/*') => new Phrase('it has a comment that the server would run'),
            // The server lexes "1INTO" and "\NINTO" as two tokens each.
            preg_match('/(?<![a-z_$])INTO\b|\\\\N/i', $strippedSql) === 1 => new Phrase('it has INTO'),
            default => null,
        };
        if ($problem !== null) {
            throw new Refusal(
                'sql takes one reading statement (SELECT, SHOW, DESCRIBE, EXPLAIN), but {problem}.',
                problem: $problem,
            );
        }
    }
}
