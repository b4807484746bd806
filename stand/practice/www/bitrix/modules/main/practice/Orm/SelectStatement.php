<?php

namespace Practice\Orm;

use Bitrix\Main\ArgumentException;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\ORM\Query\Filter\ConditionTree;
use Bitrix\Main\ORM\Query\Query;
use Practice\Callbacks;

/** The SQL of one ORM query. */
final class SelectStatement
{
    private readonly Scope $scope;
    /** @var array<string, Column> by the name in the result */
    private array $selected = [];
    private readonly string $sqlWithoutLimit;

    /** @param array<string, Field> $runtime */
    public function __construct(private readonly Query $query, array $runtime, ConditionTree $where, bool $isDistinct)
    {
        $this->scope = new Scope($query->getEntity(), $runtime);
        foreach ($query->getSelect() ?: ['*'] as $alias => $definition) {
            $this->addSelection(is_int($alias) ? null : $alias, $definition);
        }
        [$nonAggregates, $having] = $this->renderConditions($where);
        $order = array_map($this->resolveColumn(...), array_keys($query->getOrder()));
        $renderOrder = static fn (Column $column, string $direction): string => "$column->sql $direction";
        $renderAliased = static fn (Column $column, string $name): string => "$column->sql AS `$name`";
        $clauses = [
            'WHERE' => implode(' AND ', $nonAggregates),
            'GROUP BY' => implode(
                ', ',
                $this->getGroupColumns([...array_values($this->selected), ...$order], $having !== []),
            ),
            'HAVING' => implode(' AND ', $having),
            'ORDER BY' => implode(', ', array_map($renderOrder, $order, $query->getOrder())),
        ];
        $list = implode(', ', array_map($renderAliased, $this->selected, array_keys($this->selected)));
        $sql = 'SELECT ' . ($isDistinct ? 'DISTINCT ' : '') . "$list FROM {$this->scope->renderFrom()}";
        foreach (array_filter($clauses) as $keyword => $clause) {
            $sql .= " $keyword $clause";
        }
        $this->sqlWithoutLimit = $sql;
    }

    public function renderSql(): string
    {
        [$limit, $offset] = [$this->query->getLimit(), (int) $this->query->getOffset()];
        $offset && !$limit && throw new ArgumentException('Limit must be set if offset is set');
        return $this->sqlWithoutLimit . ($limit ? " LIMIT $offset, $limit" : '');
    }

    public function fetchRows(): array
    {
        return $this->query->getEntity()->getConnection()->query($this->renderSql())->setConverters([])->fetchAll();
    }

    public function countRows(): int
    {
        $connection = $this->query->getEntity()->getConnection();
        return (int) $connection->queryScalar("SELECT COUNT(*) FROM ($this->sqlWithoutLimit) t");
    }

    /** @return array<string, callable> */
    public function getConverters(): array
    {
        $converter = fn (Column $column): \Closure => fn (?string $text): mixed => $this->convertValue($column, $text);
        return array_map($converter, $this->selected);
    }

    private function convertValue(Column $column, ?string $text): mixed
    {
        $field = $column->getValueField();
        $value = $text === null || $field === null ? $text : $field->convertValueFromDb($text);
        foreach ($column->field->getFetchDataModifiers() as $modify) {
            $value = Callbacks::invokeCallback($modify, $value, $this->query, [], $column->field->getName());
        }
        return $value;
    }

    private function addSelection(?string $alias, string|Field $definition): void
    {
        if ($definition instanceof Field) {
            $this->selected[$alias ?? $definition->getName()] = $this->scope->resolveColumn($definition);
            return;
        }
        $isMask = preg_match('/^(.*\.)?(\w*\*)$/', $definition, $match);
        [$path, $mask] = $isMask ? [$match[1], $match[2]] : ["$definition.", '*'];
        $entity = $this->scope->findEntity($path);
        // Without an alias, a field of another entity is named by its whole path.
        $getDefaultAlias = fn (string $name): string =>
            $this->query->getEntity()->getCode() . '_' . strtoupper(strtr($name, '.', '_'));
        if ($entity === null) {
            $column = $this->scope->resolveColumn($definition);
            $name = str_contains($definition, '.') ? $getDefaultAlias($definition) : $definition;
            $this->selected[$alias ?? $name] = $column;
            return;
        }
        foreach ($mask === '*' ? $entity->getScalarFields() : $entity->getFields() as $name => $field) {
            if ($field instanceof ScalarField && fnmatch($mask, $name) && !$field->getParameter('private')) {
                $key = $alias === null && $path !== '' ? $getDefaultAlias($path . $name) : $alias . $name;
                $this->selected[$key] = $this->scope->resolveColumn($path . $name);
            }
        }
    }

    /** A filter or an order may refer to a select alias. */
    private function resolveColumn(string|Field $path): Column
    {
        return (is_string($path) ? $this->selected[$path] ?? null : null) ?? $this->scope->resolveColumn($path);
    }

    /** @return array{list<string>, list<string>} the WHERE conditions and the HAVING conditions */
    private function renderConditions(ConditionTree $where): array
    {
        $filter = $this->query->getFilter();
        $terms = strtoupper($filter['LOGIC'] ?? '') === 'OR' ? [$filter] : array_chunk($filter, 1, true);
        $conditions = [[], []];
        foreach ([...$terms, ...$where->splitConjunction()] as $term) {
            $isAggregate = false;
            $column = function (string|Field $path) use (&$isAggregate): Column {
                $column = $this->resolveColumn($path);
                $isAggregate = $isAggregate || $column->isAggregate;
                return $column;
            };
            $sql = is_array($term) ? (new ArrayFilter($column))->renderSql($term) : $term->renderSql($column);
            $sql === '' || $conditions[(int) $isAggregate][] = $sql;
        }
        return $conditions;
    }

    /**
     * A query with an aggregate implicitly groups by its non-aggregate columns.
     *
     * @param list<Column> $columns
     * @return list<string>
     */
    private function getGroupColumns(array $columns, bool $hasHaving): array
    {
        $nonAggregates = array_filter($columns, static fn (Column $column): bool => !$column->isAggregate);
        $explicitGroups = array_map($this->resolveColumn(...), $this->query->getGroup());
        $isGrouped = $hasHaving || $explicitGroups !== [] || count($nonAggregates) < count($columns);
        return $isGrouped ? array_unique(array_column([...$explicitGroups, ...$nonAggregates], 'sql')) : [];
    }
}
