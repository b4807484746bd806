<?php

namespace Bitrix\Main\Type;

use Practice\Partial;

class Dictionary implements \ArrayAccess, \Iterator, \Countable, \JsonSerializable
{
    use Partial;

    /** @var array */
    protected $values = [];

    public function __construct(?array $values = null)
    {
        $this->values = $values ?? [];
    }

    /** @return mixed */
    public function get(mixed $name)
    {
        return $this->values[$name] ?? null;
    }

    /** @return void */
    public function set(mixed $name, mixed $value = null)
    {
        is_array($name) ? $this->values = $name : $this->values[$name] = $value;
    }

    /** @return array */
    public function getValues()
    {
        return $this->values;
    }

    /** @return void */
    public function setValues(mixed $values)
    {
        $this->values = $values;
    }

    /** @return array */
    public function toArray()
    {
        return $this->values;
    }

    /** @return void */
    public function clear()
    {
        $this->values = [];
    }

    /** @return bool */
    public function isEmpty()
    {
        return $this->values === [];
    }

    /** @return mixed */
    #[\ReturnTypeWillChange]
    public function offsetGet(mixed $offset)
    {
        return $this->get($offset);
    }

    /** @return void */
    #[\ReturnTypeWillChange]
    public function offsetSet(mixed $offset, mixed $value)
    {
        $offset === null ? $this->values[] = $value : $this->values[$offset] = $value;
    }

    /** @return mixed */
    #[\ReturnTypeWillChange]
    public function current()
    {
        return current($this->values);
    }

    /** @return mixed */
    #[\ReturnTypeWillChange]
    public function key()
    {
        return key($this->values);
    }

    /** @return array */
    #[\ReturnTypeWillChange]
    public function jsonSerialize()
    {
        return $this->values;
    }

    public function offsetExists(mixed $offset): bool
    {
        return isset($this->values[$offset]);
    }

    public function offsetUnset(mixed $offset): void
    {
        unset($this->values[$offset]);
    }

    public function next(): void
    {
        next($this->values);
    }

    public function rewind(): void
    {
        reset($this->values);
    }

    public function valid(): bool
    {
        return key($this->values) !== null;
    }

    public function count(): int
    {
        return count($this->values);
    }
}
