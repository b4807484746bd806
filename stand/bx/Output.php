<?php

declare(strict_types=1);

namespace Bxshef;

/** Writes human-readable lines, or JSON Lines. */
final class Output
{
    private const VERSION = 1;
    private const JSON_FLAGS = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE;
    private const FLUSH_BYTES = 65536;

    private string $buffer = '';

    public function __construct(private readonly bool $json)
    {
    }

    /** @param array<string, mixed> $fields additional fields of the JSON record */
    public function printLine(string $type, string|Phrase $text, array $fields = []): void
    {
        $line = addcslashes(rtrim("$type $text"), "\0..\10\12..\37");
        $record = ['type' => $type, 'text' => "$text"] + self::getPhraseField($text) + $fields;
        $this->json ? $this->printRecord($record) : $this->writeText("$line\n");
    }

    /** Prints the result of one of a command's several checks. */
    public function printCheckResult(string $type, Result $result, string $log): void
    {
        $fields = ['outcome' => $result->outcome, 'message' => "$result->message", 'log' => $log] + $result->data;
        $this->printLine($result->isOk() ? $type : 'FATAL', $result->message, $fields);
    }

    /** Prints the output of a page or a snippet. */
    public function printOutput(string $text): void
    {
        $this->json ? $this->printRecord(['type' => 'output', 'text' => $text]) : $this->writeText($text);
    }

    /** @param array<string, mixed> $record */
    public function printRecord(array $record): void
    {
        $this->writeText(json_encode($record, self::JSON_FLAGS | JSON_THROW_ON_ERROR) . "\n");
    }

    public function printResult(Result $result, string $log): void
    {
        if ($this->json) {
            $header = ['type' => 'result', 'version' => self::VERSION, 'outcome' => $result->outcome];
            $messageFields = ['message' => "$result->message"] + self::getPhraseField($result->message);
            $this->printRecord($header + $messageFields + ['log' => $log] + $result->data);
        }
        $this->flushBuffer();
        if (!$this->json) {
            // Not on stdout, where scripts expect only the lines of the command itself.
            fwrite(STDERR, $log . rtrim("RESULT $result->outcome $result->message") . "\n");
        }
    }

    /** @return array{phrase?: Phrase} */
    private static function getPhraseField(string|Phrase $text): array
    {
        return $text instanceof Phrase ? ['phrase' => $text] : [];
    }

    private function writeText(string $text): void
    {
        $this->buffer .= $text;
        if (strlen($this->buffer) >= self::FLUSH_BYTES) {
            $this->flushBuffer();
        }
    }

    private function flushBuffer(): void
    {
        echo $this->buffer;
        $this->buffer = '';
    }
}
