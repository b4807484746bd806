<?php

namespace Practice\Orm;

use Bitrix\Main\ORM\Fields\BooleanField;
use Bitrix\Main\ORM\Fields\StringField;
use Bitrix\Main\ORM\Query\Filter\ConditionTree;
use Bitrix\Main\ORM\Query\Query;
use Practice\Gaps;

/** The filter of getList, as in `['>=PRICE' => 5, ['LOGIC' => 'OR', '=ID' => 1, '%NAME' => 'a']]`. */
final class ArrayFilter
{
    /**
     * @param \Closure(string): Column $column
     * @param bool $isJoin whether a value such as `ref.ID` is a field
     */
    public function __construct(private readonly \Closure $column, private readonly bool $isJoin = false)
    {
    }

    /** Returns '' for a filter with no condition. */
    public function renderSql(array $filter): string
    {
        $terms = [];
        foreach (array_diff_key($filter, ['LOGIC' => true]) as $key => $value) {
            $terms[] = match (true) {
                is_string($key) => $this->renderTerm($key, $value),
                is_array($value) => $this->renderSql($value),
                $value instanceof ConditionTree => $value->renderSql($this->column),
                default => Gaps::stop('a filter entry that is neither a field nor a group'),
            };
        }
        $terms = array_filter($terms);
        $logic = strtoupper($filter['LOGIC'] ?? '') === 'OR' ? ' OR ' : ' AND ';
        return $terms === [] ? '' : '(' . implode($logic, $terms) . ')';
    }

    private function renderTerm(string $key, mixed $value): string
    {
        [, $negation, $operator, $name] = preg_match('/^(!?)(\W*)(.*)$/s', $key, $match) ? $match : [];
        $column = ($this->column)($name);
        if ($this->isJoin && is_string($value) && preg_match('/^(this|ref)\./', $value)) {
            [$value, $operator] = [($this->column)($value), $operator ?: '='];
        }
        if ($value === [] && in_array($operator, ['', '=', '@'], true)) {
            // The documentation does not say whether it matches every row or none in all kernel versions.
            Gaps::stop('an empty list in the filter {key}', key: $key);
        }
        $sql = $this->renderComparison($column, $operator, $value) ?? Gaps::stop('the filter {key}', key: $key);
        // A negated condition also matches NULL.
        return $negation ? "($sql) IS NOT TRUE" : "($sql)";
    }

    private function renderComparison(Column $column, string $operator, mixed $value): ?string
    {
        $field = $column->getValueField();
        $isText = $field === null || $field instanceof StringField;
        $joinWithOr = static fn (callable $term): string =>
            implode(' OR ', array_map($term, is_array($value) ? $value : [$value]));
        $isBlank = $value === null || $value === '' || ($value === false && !$field instanceof BooleanField);
        if ($isBlank && ($operator === '' || $operator === '=')) {
            return "$column->sql IS NULL" . ($isText ? " OR $column->sql = ''" : '');
        }
        $isList = is_array($value) || $value instanceof Query;
        return match ($operator === '' ? ($field instanceof StringField ? '%=' : '=') : $operator) {
            '=', '==' => match (true) {
                $value === null => "$column->sql IS NULL",
                $isList => $column->renderIn($value),
                default => "$column->sql = {$column->renderLiteral($value)}",
            },
            '@' => $column->renderIn($value),
            '<', '<=', '>', '>=' => $joinWithOr(static fn (mixed $operand): string =>
                "$column->sql $operator {$column->renderLiteral($operand)}"),
            '><' => $column->renderBetween($value),
            '%' => $joinWithOr(static fn (mixed $part): string => $column->renderLike(
                '%' . addcslashes($part, '%_\\') . '%',
            )),
            '%=', '=%' => $joinWithOr($column->renderLike(...)),
            default => null,
        };
    }
}
