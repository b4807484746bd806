<?php

declare(strict_types=1);

namespace Bxshef;

/** The helper cannot or will not run a command, which implies no defect in a module. Takes a Phrase's arguments. */
final class Refusal extends \RuntimeException
{
    private readonly Phrase $phrase;

    public function __construct(string $template, string|int|float|Phrase ...$values)
    {
        $this->phrase = new Phrase($template, ...$values);
        parent::__construct((string) $this->phrase);
    }

    /** An error from PHP or the database has no translatable template, only a message. */
    public static function getReason(\Throwable $error): string|Phrase
    {
        return $error instanceof self ? $error->phrase : $error->getMessage();
    }
}
