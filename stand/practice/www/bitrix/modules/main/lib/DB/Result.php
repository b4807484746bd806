<?php

namespace Bitrix\Main\DB;

use Bitrix\Main\ObjectPropertyException;
use Practice\Gaps;
use Practice\Partial;

class Result implements \IteratorAggregate
{
    use Partial;

    private int $next = 0;
    private ?int $count = null;
    /** @var list<callable> */
    private array $modifiers = [];

    /** @param array<string, callable> $converters by column */
    public function __construct(private readonly array $rows, private array $converters = [])
    {
    }

    public function fetchRaw(): array|false
    {
        return $this->rows[$this->next++] ?? false;
    }

    public function fetch(mixed $converter = null): array|false
    {
        $converter === null || Gaps::stop('a converter in Result::fetch');
        $row = $this->fetchRaw();
        if ($row === false) {
            return false;
        }
        foreach (array_intersect_key($this->converters, $row) as $column => $convert) {
            $row[$column] = $convert($row[$column]);
        }
        foreach ($this->modifiers as $modify) {
            // A modifier returns the row, or changes it by reference.
            $modified = $modify($row);
            $row = is_array($modified) ? $modified : $row;
        }
        return $row;
    }

    public function fetchAll(): array
    {
        return iterator_to_array($this);
    }

    public function setConverters(array $converters): static
    {
        $this->converters = $converters;
        return $this;
    }

    public function addFetchDataModifier(callable $modifier): void
    {
        $this->modifiers[] = $modifier;
    }

    public function getSelectedRowsCount(): int
    {
        return count($this->rows);
    }

    public function setCount(int $count): void
    {
        $this->count = $count;
    }

    /** Returns the query's row count without its LIMIT. */
    public function getCount(): int
    {
        return $this->count ?? throw new ObjectPropertyException('count');
    }

    public function getIterator(): \Generator
    {
        while ($row = $this->fetch()) {
            yield $row;
        }
    }
}
