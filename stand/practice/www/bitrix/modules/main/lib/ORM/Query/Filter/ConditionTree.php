<?php

namespace Bitrix\Main\ORM\Query\Filter;

use Bitrix\Main\ArgumentException;
use Bitrix\Main\ORM\Fields\ExpressionField;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Query\Filter\Expression\ColumnExpression;
use Practice\Gaps;

class ConditionTree
{
    public const LOGIC_OR = 'or';
    public const LOGIC_AND = 'and';

    /** @var list<self|array{string|Field|null, string, mixed}> */
    private array $conditions = [];
    private string $logic = self::LOGIC_AND;
    private bool $isNegative = false;

    public function logic(string $logic): static
    {
        $this->logic = strtolower($logic);
        return in_array($this->logic, ['or', 'and'], true) ? $this : throw new ArgumentException('Unknown logic');
    }

    public function negative(bool $negative = true): static
    {
        $this->isNegative = $negative;
        return $this;
    }

    /** Takes a field and a value, with an operator between them or not; a list of such; or another tree. */
    public function where(mixed ...$condition): static
    {
        if (count($condition) === 1 && is_array($condition[0])) {
            array_map(fn (mixed $item): self => $this->where(...is_array($item) ? $item : [$item]), $condition[0]);
            return $this;
        }
        $this->conditions[] = match (count($condition)) {
            1 => $condition[0],
            2 => [$condition[0], '=', $condition[1]],
            default => [$condition[0], strtolower($condition[1]), $condition[2]],
        };
        return $this;
    }

    public function whereColumn(string ...$condition): static
    {
        $other = new ColumnExpression(array_pop($condition));
        return $this->where(...[...$condition, $other]);
    }

    public function whereNull(mixed $column): static
    {
        return $this->where($column, null);
    }

    public function whereIn(mixed $column, mixed $values): static
    {
        $values === [] && Gaps::stop('an empty list in whereIn');
        return $this->where($column, 'in', $values);
    }

    public function whereBetween(mixed $column, mixed $valueMin, mixed $valueMax): static
    {
        return $this->where($column, 'between', [$valueMin, $valueMax]);
    }

    public function whereLike(mixed $column, mixed $value): static
    {
        return $this->where($column, 'like', $value);
    }

    public function whereExpr(string $expr, array $arguments): static
    {
        return $this->where(new ExpressionField('EXPR', $expr, $arguments), 'holds', null);
    }

    /** Each `where…` has its `whereNot…`. */
    public function __call(string $name, array $arguments): static
    {
        $positive = preg_replace('/^whereNot/i', 'where', $name);
        return $positive !== $name && method_exists($this, $positive)
            ? $this->where((new self())->$positive(...$arguments)->negative())
            : Gaps::stop(self::class . "::$name");
    }

    public static function __callStatic(string $name, array $arguments): never
    {
        Gaps::stop(self::class . "::$name");
    }

    public function hasConditions(): bool
    {
        return $this->conditions !== [];
    }

    /** @return list<self> trees that must all hold */
    public function splitConjunction(): array
    {
        $toTree = static fn (self|array $item): self => (new self())->where(...is_array($item) ? $item : [$item]);
        return $this->logic === 'or' || $this->isNegative ? [$this] : array_map($toTree, $this->conditions);
    }

    /** @param \Closure(string|Field): Column $column */
    public function renderSql(\Closure $column): string
    {
        $term = static fn (self|array $item): string =>
            is_array($item) ? self::renderTerm($column, ...$item) : $item->renderSql($column);
        $terms = array_filter(array_map($term, $this->conditions));
        $sql = implode(' ' . strtoupper($this->logic) . ' ', $terms);
        return $terms === [] ? '' : ($this->isNegative ? "NOT ($sql)" : "($sql)");
    }

    private static function renderTerm(
        \Closure $resolveColumn,
        string|Field $name,
        string $operator,
        mixed $value,
    ): string {
        $column = $resolveColumn($name);
        $resolve = static fn (mixed $item): mixed =>
            $item instanceof ColumnExpression ? $resolveColumn($item->definition) : $item;
        $value = is_array($value) ? array_map($resolve, $value) : $resolve($value);
        return match ($operator) {
            '=', '<>', '!=', '<', '<=', '>', '>=' => $value === null
                ? "$column->sql IS " . ($operator === '=' ? 'NULL' : 'NOT NULL')
                : "$column->sql $operator {$column->renderLiteral($value)}",
            'in' => $column->renderIn($value),
            'between' => $column->renderBetween($value),
            'like' => $column->renderLike($value),
            'holds' => $column->sql,
            default => Gaps::stop('the operator {name} of where', name: $operator),
        };
    }
}
