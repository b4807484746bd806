<?php

namespace Practice\Orm;

use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\ExpressionField;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\Relations\Reference;
use Bitrix\Main\ORM\Fields\Relations\Relation;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\SystemException;
use Practice\Gaps;
use Practice\UserFields\UserFieldTypes;

/** Resolves the field paths of one query, such as `AUTHOR.NAME`, to columns, and collects the required joins. */
final class Scope
{
    /** @var array<string, string> by alias */
    private array $joins = [];
    private readonly string $alias;

    /** @param array<string, Field> $runtime the query's runtime fields, by upper-case name */
    public function __construct(private readonly Entity $entity, private readonly array $runtime)
    {
        $this->alias = strtolower($entity->getName());
    }

    /** @param array<string, string> $aliases field paths by select alias */
    public function resolveColumn(string|Field $path, array $aliases = []): Column
    {
        return is_string($path)
            ? $this->resolvePath($aliases[$path] ?? $path, $this->entity, $this->alias)
            : $this->createColumn($path, $this->entity, $this->alias);
    }

    /** Returns the entity that a path of references leads to, or null if `$path` ends with a non-relation field. */
    public function findEntity(string $path): ?Entity
    {
        $entity = $this->entity;
        foreach (array_filter(explode('.', $path)) as $index => $name) {
            $field = $this->getField($name, $entity, $index === 0);
            if (!$field instanceof Relation) {
                return null;
            }
            $entity = $field->getRefEntity();
        }
        return $entity;
    }

    public function renderFrom(): string
    {
        return implode(' ', [self::renderTable($this->entity, $this->alias), ...array_values($this->joins)]);
    }

    private function resolvePath(string $path, Entity $entity, string $alias): Column
    {
        [$name, $rest] = explode('.', $path, 2) + [1 => null];
        $field = $this->getField($name, $entity, $alias === $this->alias);
        if ($rest === null) {
            return $this->createColumn($field, $entity, $alias);
        }
        $field instanceof Relation || throw new SystemException("`$name` is not a reference in `$path`.");
        return $this->resolvePath($rest, $field->getRefEntity(), $this->addJoin($field, $entity, $alias));
    }

    private function getField(string $name, Entity $entity, bool $isRoot): Field
    {
        preg_match('/^\w+$/', $name) || Gaps::stop('the ORM field definition {name}', name: $name);
        return ($isRoot ? $this->runtime[strtoupper($name)] ?? null : null) ?? $entity->getField($name);
    }

    private function createColumn(Field $field, Entity $entity, string $alias): Column
    {
        if ($field instanceof ExpressionField) {
            $resolveOperand = fn (string|Field $from): Column =>
                is_string($from)
                    ? $this->resolvePath($from, $entity, $alias)
                    : $this->createColumn($from, $entity, $alias);
            $operands = array_map($resolveOperand, $field->getBuildFrom());
            $isAggregate = $field->isAggregated() || in_array(true, array_column($operands, 'isAggregate'), true);
            return new Column(
                vsprintf("({$field->getExpression()})", array_column($operands, 'sql')),
                $field,
                $isAggregate,
            );
        }
        $field instanceof ScalarField || Gaps::stop('the relation {name} as a value', name: $field->getName());
        if (UserFieldTypes::isInValueTable($field)) {
            $key = $this->resolvePath($entity->getPrimary(), $entity, $alias)->sql;
            $alias .= '_uts';
            $valueTable = 'b_uts_' . strtolower($entity->getUfId());
            $this->joins[$alias] ??= "LEFT JOIN `$valueTable` `$alias` ON `$alias`.VALUE_ID = $key";
        }
        return new Column("`$alias`.`{$field->getColumnName()}`", $field);
    }

    /** @return string the alias of the joined table */
    private function addJoin(Relation $field, Entity $entity, string $alias): string
    {
        $field instanceof Reference || Gaps::stop('a query through the relation {name}', name: $field->getName());
        $joinAlias = strtolower("{$alias}_{$field->getName()}");
        if (!isset($this->joins[$joinAlias])) {
            $column = fn (string $path): Column => str_starts_with($path, 'ref.')
                ? $this->resolvePath(substr($path, 4), $field->getRefEntity(), $joinAlias)
                : $this->resolvePath(preg_replace('/^this\./', '', $path), $entity, $alias);
            $condition = $field->renderCondition($column);
            $table = self::renderTable($field->getRefEntity(), $joinAlias);
            $this->joins[$joinAlias] = "{$field->getJoinType()} JOIN $table ON $condition";
        }
        return $joinAlias;
    }

    private static function renderTable(Entity $entity, string $alias): string
    {
        return $entity->getConnection()->getSqlHelper()->quote($entity->getDBTableName()) . " `$alias`";
    }
}
