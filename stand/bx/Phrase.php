<?php

declare(strict_types=1);

namespace Bxshef;

/**
 * A localizable message: an English template and its values, stored separately so that bxshef can translate it. The
 * build extracts each `new Phrase('Cannot write {path}.', path: $path)`, and fails if it has no translation.
 */
final class Phrase implements \JsonSerializable, \Stringable
{
    /** @var array<string, string|self> */
    private readonly array $values;

    public function __construct(private readonly string $template, string|int|float|self ...$values)
    {
        $normalizeValue = static fn (string|int|float|self $value): string|self =>
            $value instanceof self ? $value : "$value";
        $this->values = array_map($normalizeValue, $values);
    }

    /** @param array<string|self> $parts */
    public static function join(string $separator, array $parts): self
    {
        $parts = array_values($parts);
        $placeholders = array_map(static fn (int $index): string => '{' . $index . '}', array_keys($parts));
        return new self(implode($separator, $placeholders), ...$parts);
    }

    /** @param string|array{template: string, values: array<mixed>} $json decoded from another process's output */
    public static function fromJson(string|array $json): string|self
    {
        return is_string($json)
            ? $json
            : new self($json['template'], ...array_map(self::fromJson(...), $json['values']));
    }

    public function __toString(): string
    {
        $replacePlaceholder = fn (array $match): string => (string) ($this->values[$match[1]] ?? $match[0]);
        return preg_replace_callback('/\{(\w+)\}/', $replacePlaceholder, $this->template);
    }

    /** @return array{template: string, values: object} */
    public function jsonSerialize(): array
    {
        return ['template' => $this->template, 'values' => (object) $this->values];
    }
}
