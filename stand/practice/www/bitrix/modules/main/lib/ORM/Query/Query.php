<?php

namespace Bitrix\Main\ORM\Query;

use Bitrix\Main\ArgumentException;
use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Objectify\Collection;
use Bitrix\Main\ORM\Objectify\EntityObject;
use Bitrix\Main\ORM\Query\Filter\ConditionTree;
use Practice\Gaps;
use Practice\Orm\FieldFactory;
use Practice\Orm\SelectStatement;

class Query
{
    private readonly Entity $entity;
    private array $select = [];
    private array $filter = [];
    private ConditionTree $where;
    private array $group = [];
    private array $order = [];
    /** @var array<string, Field> */
    private array $runtime = [];
    private ?int $limit = null;
    private ?int $offset = null;
    private bool $isDistinct = false;
    private bool $countsTotal = false;

    public function __construct(Entity|string $source)
    {
        $this->entity = is_string($source) ? Entity::getInstance($source) : $source;
        $this->where = new ConditionTree();
    }

    public static function filter(): ConditionTree
    {
        return new ConditionTree();
    }

    public static function expr(?string $alias = null): Expression
    {
        return new Expression($alias);
    }

    /** `where…` goes to the filter, and `with…` to the table's class. */
    public function __call(string $name, array $arguments): static
    {
        $class = $this->entity->getDataClass();
        match (true) {
            stripos($name, 'where') === 0 => $this->where->$name(...$arguments),
            stripos($name, 'with') === 0 && method_exists($class, $name) => $class::$name($this, ...$arguments),
            default => Gaps::stop(self::class . "::$name"),
        };
        return $this;
    }

    public static function __callStatic(string $name, array $arguments): never
    {
        Gaps::stop(self::class . "::$name");
    }

    public function __clone(): void
    {
        $this->where = clone $this->where;
    }

    public function getEntity(): Entity
    {
        return $this->entity;
    }

    public function setSelect(array $select): static
    {
        $this->select = $select;
        return $this;
    }

    public function addSelect(string|Field $definition, string $alias = ''): static
    {
        $alias === '' ? $this->select[] = $definition : $this->select[$alias] = $definition;
        return $this;
    }

    public function getSelect(): array
    {
        return $this->select;
    }

    public function setFilter(array $filter): static
    {
        $this->filter = $filter;
        return $this;
    }

    public function addFilter(?string $key, mixed $value): static
    {
        $key === null ? $this->filter[] = $value : $this->filter[$key] = $value;
        return $this;
    }

    public function getFilter(): array
    {
        return $this->filter;
    }

    public function setGroup(array|string $group): static
    {
        $this->group = (array) $group;
        return $this;
    }

    public function addGroup(string $group): static
    {
        $this->group[] = $group;
        return $this;
    }

    public function getGroup(): array
    {
        return $this->group;
    }

    public function setOrder(array|string $order): static
    {
        $this->order = [];
        foreach ((array) $order as $key => $value) {
            is_int($key) ? $this->addOrder($value) : $this->addOrder($key, $value);
        }
        return $this;
    }

    public function addOrder(string $definition, string $order = 'ASC'): static
    {
        $this->order[$definition] = strtoupper($order);
        return preg_match('/^(A|DE)SC$/iD', $order) ? $this : throw new ArgumentException("Invalid order \"$order\"");
    }

    public function getOrder(): array
    {
        return $this->order;
    }

    public function setLimit(mixed $limit): static
    {
        $this->limit = (int) $limit ?: null;
        return $this;
    }

    public function getLimit(): ?int
    {
        return $this->limit;
    }

    public function setOffset(mixed $offset): static
    {
        $this->offset = (int) $offset ?: null;
        return $this;
    }

    public function getOffset(): ?int
    {
        return $this->offset;
    }

    public function setDistinct(bool $distinct = true): static
    {
        $this->isDistinct = $distinct;
        return $this;
    }

    public function countTotal(mixed $count = true): static
    {
        $this->countsTotal = (bool) $count;
        return $this;
    }

    /** Every query reads the table, as on a portal with the ORM cache disabled. */
    public function setCacheTtl(mixed $ttl): static
    {
        return $this;
    }

    public function cacheJoins(mixed $mode): static
    {
        return $this;
    }

    public function registerRuntimeField(int|string|Field|null $name, array|Field|null $fieldInfo = null): static
    {
        $field = $name instanceof Field ? $name : FieldFactory::fromMapEntry($name, $fieldInfo);
        $this->runtime[strtoupper($field->getName())] = $field;
        return $this;
    }

    public function getQuery(): string
    {
        return $this->createStatement()->renderSql();
    }

    public function queryCountTotal(): int
    {
        return $this->createStatement()->countRows();
    }

    public function exec(): Result
    {
        $statement = $this->createStatement();
        $result = new Result($this->entity, $statement->fetchRows(), $statement->getConverters());
        array_map($result->addFetchDataModifier(...), $this->entity->getDataClass()::fetchDataModification());
        $this->countsTotal && $result->setCount($statement->countRows());
        return $result;
    }

    public function fetch(): array|false
    {
        return $this->exec()->fetch();
    }

    public function fetchAll(): array
    {
        return $this->exec()->fetchAll();
    }

    public function fetchObject(): ?EntityObject
    {
        return $this->selectPrimaryKey()->exec()->fetchObject();
    }

    public function fetchCollection(): Collection
    {
        return $this->selectPrimaryKey()->exec()->fetchCollection();
    }

    /** An object needs its primary key. */
    private function selectPrimaryKey(): self
    {
        return (clone $this)->setSelect([...$this->select ?: ['*'], ...$this->entity->getPrimaryArray()]);
    }

    private function createStatement(): SelectStatement
    {
        $query = clone $this;
        $this->entity->getDataClass()::setDefaultScope($query);
        return new SelectStatement($query, $query->runtime, $query->where, $query->isDistinct);
    }
}
