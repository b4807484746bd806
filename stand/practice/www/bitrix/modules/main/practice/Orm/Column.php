<?php

namespace Practice\Orm;

use Bitrix\Main\Application;
use Bitrix\Main\ORM\Fields\ArrayField;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\ORM\Query\Query;
use Practice\Gaps;

/** A field, resolved to its SQL expression in one query. */
final class Column
{
    public function __construct(
        public readonly string $sql,
        public readonly Field $field,
        public readonly bool $isAggregate = false,
    ) {
    }

    /** Returns the field that defines the value type, or null for an expression with no `data_type`. */
    public function getValueField(): ?ScalarField
    {
        $type = $this->field->getParameter('data_type');
        return match (true) {
            $this->field instanceof ScalarField => $this->field,
            $type !== null => FieldFactory::fromType($type, $this->field->getName()),
            default => null,
        };
    }

    /** Returns the SQL of a value that the column is compared with. */
    public function renderLiteral(mixed $value): string
    {
        if ($this->field instanceof ArrayField && $value !== null) {
            Gaps::stop('a filter by the multiple field {name}', name: $this->field->getName());
        }
        return match (true) {
            $value instanceof self => $value->sql,
            $value instanceof Query => "({$value->getQuery()})",
            default => Application::getConnection()->getSqlHelper()->convertToDb($value, $this->getValueField()),
        };
    }

    public function renderIn(mixed $values): string
    {
        return match (true) {
            $values instanceof Query => "$this->sql IN {$this->renderLiteral($values)}",
            !is_array($values) => "$this->sql IN ({$this->renderLiteral($values)})",
            default => "$this->sql IN (" . implode(', ', array_map($this->renderLiteral(...), $values)) . ')',
        };
    }

    public function renderBetween(array $bounds): string
    {
        return "$this->sql BETWEEN " . implode(' AND ', array_map($this->renderLiteral(...), $bounds));
    }

    public function renderLike(mixed $mask): string
    {
        return "$this->sql LIKE " . Application::getConnection()->getSqlHelper()->convertToDb($mask);
    }
}
