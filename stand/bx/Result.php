<?php

declare(strict_types=1);

namespace Bxshef;

/** A command's result. The kernel exits with 0 after an exception, so only this record indicates success. */
final class Result
{
    public const OK = 'ok';
    public const FAILED = 'failed';
    public const FATAL = 'fatal';
    public const TIMEOUT = 'timeout';
    public const REFUSED = 'refused';

    /** @param array<string, mixed> $data */
    public function __construct(
        public readonly string $outcome = self::OK,
        public readonly string|Phrase $message = '',
        public readonly array $data = [],
    ) {
    }

    /** @param array<string, mixed> $data */
    public static function createFailure(string|Phrase $message, array $data = []): self
    {
        return new self(self::FAILED, $message, $data);
    }

    /**
     * Returns the outcome and data of the first failure, with the messages of all failures.
     *
     * @param list<self> $results
     * @param array<string, mixed> $data
     */
    public static function combineResults(array $results, array $data = []): self
    {
        $failures = array_values(array_filter($results, static fn (self $result): bool => !$result->isOk()));
        $messages = Phrase::join("\n", array_column($failures, 'message'));
        return new self($failures[0]->outcome ?? self::OK, $messages, $data + ($failures[0]->data ?? []));
    }

    public function isOk(): bool
    {
        return $this->outcome === self::OK;
    }

    public function getExitCode(): int
    {
        return match ($this->outcome) {
            self::OK => 0,
            self::FAILED, self::FATAL => 1,
            default => 2,
        };
    }
}
