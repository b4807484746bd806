<?php

namespace Bitrix\Main\ORM\Objectify;

use Bitrix\Main\ORM\Data\DataManager;
use Bitrix\Main\ORM\Data\Result;
use Practice\Gaps;
use Practice\Orm\RowWriter;

abstract class Collection implements \IteratorAggregate, \Countable, \ArrayAccess
{
    /** @var class-string<DataManager> */
    public static $dataClass;

    /** @var list<EntityObject> */
    private array $objects = [];

    public function add(EntityObject $object): void
    {
        $this->objects[] = $object;
    }

    /** @return list<EntityObject> */
    public function getAll(): array
    {
        return $this->objects;
    }

    public function getByPrimary(mixed $primary): ?EntityObject
    {
        $key = RowWriter::normalizePrimaryKey(static::$dataClass::getEntity(), $primary);
        return current(array_filter($this->objects, static fn (object $item): bool => $item->primary == $key)) ?: null;
    }

    public function isEmpty(): bool
    {
        return $this->objects === [];
    }

    public function save(mixed $ignoreEvents = false): Result
    {
        $ignoreEvents && Gaps::stop('saving a collection without events');
        $result = new Result();
        foreach ($this->objects as $object) {
            $object->state === State::ACTUAL || $result->addErrors($object->save()->getErrors());
        }
        return $result;
    }

    /** @return mixed getTitleList() gives each object's getTitle() */
    public function __call(string $name, array $arguments)
    {
        preg_match('/^(get\w+)List$/', $name, $match) || Gaps::stop(self::class . "::$name");
        return array_map(static fn (EntityObject $object): mixed => $object->{$match[1]}(), $this->objects);
    }

    public function count(): int
    {
        return count($this->objects);
    }

    public function getIterator(): \Iterator
    {
        return new \ArrayIterator($this->objects);
    }

    public function offsetSet(mixed $offset, mixed $value): void
    {
        $this->add($value);
    }

    public function offsetExists(mixed $offset): never
    {
        $this->offsetGet($offset);
    }

    public function offsetUnset(mixed $offset): never
    {
        $this->offsetGet($offset);
    }

    public function offsetGet(mixed $offset): never
    {
        Gaps::stop('an ORM collection by index');
    }
}
