<?php

declare(strict_types=1);

namespace Bxshef;

/** The output of one request, and the record that it wrote at shutdown. */
final class KernelReply
{
    /** @param array<string, mixed>|null $record */
    public function __construct(
        private readonly Root $root,
        public readonly string $output,
        public readonly string $log,
        public readonly ?array $record,
        private readonly ?float $timedOutAfter,
    ) {
    }

    /** @param bool $mayExit whether `die()` counts as normal termination of this request */
    public function getResult(bool $mayExit = false): Result
    {
        $record = $this->record;
        if ($this->timedOutAfter !== null) {
            $text = new Phrase('It did not end within {seconds} s and was killed.', seconds: $this->timedOutAfter);
            return new Result(Result::TIMEOUT, $text);
        }
        if (isset($record['refusal'])) {
            return new Result(Result::REFUSED, Phrase::fromJson($record['refusal']));
        }
        if (isset($record['fatal'])) {
            return $this->createFatalResult($record['fatal'], $record['started']);
        }
        if ($record !== null && !$record['started']) {
            $text = new Phrase('The kernel did not start{ending}', ending: $this->formatOutputTail());
            return new Result(Result::FATAL, $text, ['stoppedInProlog' => true]);
        }
        $problem = match (true) {
            $record === null => new Phrase('PHP ended without a result{ending}', ending: $this->formatOutputTail()),
            !$record['finished'] && !$mayExit
                => new Phrase('The code ended the process with exit or die{ending}', ending: $this->formatOutputTail()),
            default => null,
        };
        return $problem === null ? new Result() : new Result(Result::FATAL, $problem);
    }

    /** Returns the end of the page's visible text as a message suffix: ": text", or "." if there is none. */
    public function formatOutputTail(): string
    {
        $page = Encoding::toUtf8($this->output);
        $visibleText = strip_tags(preg_replace('~<(script|style)\b.*?</\1>~is', '', $page) ?? '');
        $text = $this->root->relativizePaths(trim(preg_replace('/[ \t\r\n]+/', ' ', html_entity_decode($visibleText))));
        return $text === '' ? '.' : ': ' . ltrim(substr($text, -600), "\x80..\xBF");
    }

    /** @param array{message: string, file: string, line: int} $error */
    private function createFatalResult(array $error, bool $started): Result
    {
        $isEvaluated = str_starts_with($error['file'], __DIR__) && str_ends_with($error['file'], "eval()'d code");
        $file = $isEvaluated ? new Phrase('the given code') : $this->root->relativizePaths($error['file']);
        [$message, $line] = [$this->root->relativizePaths($error['message']), $error['line']];
        $text = new Phrase('{message} in {file}:{line}', message: $message, file: $file, line: $line);
        return new Result(
            Result::FATAL,
            $started ? $text : new Phrase('The kernel did not start: {reason}', reason: $text),
            [
                'fatal' => ['line' => $line, 'message' => $message, 'file' => "$file"],
                'stoppedInProlog' => !$started,
                'hasComputedName' => ErrorLocator::hasComputedName($error['file'], $line),
            ],
        );
    }
}
