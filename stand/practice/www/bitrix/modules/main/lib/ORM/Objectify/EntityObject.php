<?php

namespace Bitrix\Main\ORM\Objectify;

use Bitrix\Main\DB\SqlExpression;
use Bitrix\Main\ORM\Data\DataManager;
use Bitrix\Main\ORM\Data\Result;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\Relations\ManyToMany;
use Bitrix\Main\ORM\Fields\Relations\Reference;
use Bitrix\Main\ORM\Fields\Relations\Relation;
use Bitrix\Main\ORM\Fields\ScalarField;
use Bitrix\Main\SystemException;
use Practice\Gaps;
use Practice\Orm\RowWriter;

/** A row as an object. Saved objects can be put in its relations; reading a relation is a gap. */
abstract class EntityObject implements \ArrayAccess
{
    /** @var class-string<DataManager> */
    public static $dataClass;

    private array $actualValues = [];
    private array $changedValues = [];
    /** @var list<array{ManyToMany, self}> */
    private array $addedLinks = [];
    private int $currentState = State::RAW;

    /** @param bool|array $setDefaultValues an array holds the first values */
    public function __construct(mixed $setDefaultValues = true)
    {
        foreach ($setDefaultValues ? static::$dataClass::getEntity()->getScalarFields() : [] as $name => $field) {
            $default = $field->getDefaultValue();
            $default === null || $this->changedValues[$name] = $field->cast($default);
        }
        foreach (is_array($setDefaultValues) ? $setDefaultValues : [] as $name => $value) {
            $this->set($name, $value);
        }
    }

    public static function wakeUp(mixed $row): static
    {
        $entity = static::$dataClass::getEntity();
        $object = new static(false);
        foreach (is_array($row) ? $row : RowWriter::normalizePrimaryKey($entity, $row) as $name => $value) {
            $field = $entity->hasField($name) ? $entity->getField($name) : null;
            $isCast = $field instanceof ScalarField && $value !== null;
            $object->actualValues[$field?->getName() ?? $name] = $isCast ? $field->cast($value) : $value;
        }
        $object->currentState = State::ACTUAL;
        return $object;
    }

    public function get(string $fieldName): mixed
    {
        $values = $this->collectValues();
        return $values[array_key_exists($fieldName, $values) ? $fieldName : self::resolveField($fieldName)->getName()]
            ?? null;
    }

    public function set(string $fieldName, mixed $value): static
    {
        $field = static::$dataClass::getEntity()->getField($fieldName);
        if ($field instanceof Reference && $value?->state !== State::RAW && [$local, $remote] = $field->getKeyPair()) {
            return $this->set($local, $value?->get($remote));
        }
        $field = self::resolveField($fieldName);
        $isCast = $field instanceof ScalarField && $value !== null && !$value instanceof SqlExpression;
        $this->changedValues[$field->getName()] = $isCast ? $field->cast($value) : $value;
        $this->currentState === State::ACTUAL && $this->currentState = State::CHANGED;
        return $this;
    }

    public function addTo(string $fieldName, self $value): void
    {
        $field = static::$dataClass::getEntity()->getField($fieldName);
        $field instanceof ManyToMany || Gaps::stop('adding to {name}', name: $fieldName);
        $this->addedLinks[] = [$field, $value];
        $this->currentState === State::ACTUAL && $this->currentState = State::CHANGED;
    }

    public function has(string $fieldName): bool
    {
        return array_key_exists(self::resolveField($fieldName)->getName(), $this->collectValues());
    }

    public function require(string $fieldName): mixed
    {
        return $this->get($fieldName) ?? throw new SystemException("$fieldName value is required.");
    }

    public function remindActual(string $fieldName): mixed
    {
        return $this->actualValues[self::resolveField($fieldName)->getName()] ?? null;
    }

    public function collectValues(mixed ...$kinds): array
    {
        $kinds === [] || Gaps::stop('the arguments of EntityObject::collectValues');
        return array_replace($this->actualValues, $this->changedValues);
    }

    public function save(): Result
    {
        $result = $this->currentState === State::RAW
            ? static::$dataClass::add($this->changedValues)
            : static::$dataClass::update($this->primary, $this->changedValues);
        if ($result->isSuccess()) {
            $saved = static::wakeUp($result->getPrimary() + $result->getData() + $this->actualValues);
            [$this->actualValues, $this->changedValues] = [$saved->actualValues, []];
            $this->currentState = State::ACTUAL;
            while ([$relation, $linkedObject] = array_shift($this->addedLinks)) {
                $relation->linkObjects($this, $linkedObject);
            }
        }
        return $result;
    }

    public function delete(): Result
    {
        $result = static::$dataClass::delete($this->primary);
        $result->isSuccess() && $this->currentState = State::DELETED;
        return $result;
    }

    /** @return mixed getPublishDate() is get('PUBLISH_DATE'), and so on */
    public function __call(string $name, array $arguments)
    {
        $named = '/^(get|set|has|require|remindActual|addTo)(\w+)$/';
        preg_match($named, $name, $match) || Gaps::stop(self::class . "::$name");
        foreach (array_keys(static::$dataClass::getEntity()->getFields()) as $field) {
            if (strcasecmp(str_replace('_', '', $field), $match[2]) === 0) {
                return $this->{$match[1]}($field, ...$arguments);
            }
        }
        Gaps::stop(static::class . "::$name");
    }

    /** @return mixed */
    public function __get(string $name)
    {
        $entity = static::$dataClass::getEntity();
        return match ($name) {
            'entity' => $entity,
            'state' => $this->currentState,
            'primary' => array_intersect_key($this->collectValues(), array_flip($entity->getPrimaryArray())),
            default => Gaps::stop(self::class . "::\$$name"),
        };
    }

    public function offsetExists(mixed $offset): bool
    {
        return isset($this->collectValues()[$offset]);
    }

    public function offsetGet(mixed $offset): mixed
    {
        return $this->get($offset);
    }

    public function offsetSet(mixed $offset, mixed $value): void
    {
        $this->set($offset, $value);
    }

    public function offsetUnset(mixed $offset): void
    {
        unset($this->actualValues[$offset], $this->changedValues[$offset]);
    }

    private static function resolveField(string $name): Field
    {
        $field = static::$dataClass::getEntity()->getField($name);
        return $field instanceof Relation ? Gaps::stop('the relation {name} of an ORM object', name: $name) : $field;
    }
}
