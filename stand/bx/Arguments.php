<?php

declare(strict_types=1);

namespace Bxshef;

final class Arguments
{
    public bool $json = false;
    public bool $force = false;
    /** The caller keeps stdin open; EOF means that the caller exited, and the kernel process is killed. */
    public bool $attached = false;
    public float $timeout = 300;
    /** @var list<string> */
    private array $positionals = [];

    /** @param list<string> $arguments */
    public function __construct(array $arguments)
    {
        while (($argument = array_shift($arguments)) !== null) {
            match (true) {
                $argument === '--' => array_push($this->positionals, ...array_splice($arguments, 0)),
                $argument === '--json' => $this->json = true,
                $argument === '--force' => $this->force = true,
                $argument === '--attached' => $this->attached = true,
                $argument === '--timeout' => $this->timeout = self::parseSeconds(array_shift($arguments)),
                preg_match('/^--\w\S*$/', $argument) === 1
                    => throw new Refusal('There is no option {option}.', option: $argument),
                default => $this->positionals[] = $argument,
            };
        }
        if (count($this->positionals) > 2) {
            throw new Refusal('A command takes one argument. Put quotes around one that has spaces.');
        }
    }

    public function getCommand(): string
    {
        return $this->positionals[0] ?? '';
    }

    public function getOperand(Phrase $description): string
    {
        return $this->positionals[1]
            ?? throw new Refusal('{command} needs {what}.', command: $this->getCommand(), what: $description);
    }

    public function getModuleId(): string
    {
        $id = $this->getOperand(new Phrase('a module id'));
        if (!preg_match('/^[a-z][a-z0-9_]*(\.[a-z0-9_]+)*$/D', $id)) {
            throw new Refusal(
                '"{id}" is not a module id: use lower-case letters, digits, dots and underscores.',
                id: $id,
            );
        }
        return $id;
    }

    /** @return array<string, mixed> the JSON line that bxshef sends on stdin */
    public function readInput(): array
    {
        if (!$this->attached) {
            return [];
        }
        return json_decode(fgets(STDIN) ?: throw new Refusal('The caller is gone.'), true, 64, JSON_THROW_ON_ERROR);
    }

    private static function parseSeconds(?string $value): float
    {
        return is_numeric($value) && $value > 0 ? (float) $value : throw new Refusal('--timeout takes seconds.');
    }
}
