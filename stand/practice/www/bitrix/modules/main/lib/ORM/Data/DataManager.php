<?php

namespace Bitrix\Main\ORM\Data;

use Bitrix\Main\ORM\Entity;
use Bitrix\Main\ORM\Fields\ExpressionField;
use Bitrix\Main\ORM\Objectify\Collection;
use Bitrix\Main\ORM\Objectify\EntityObject;
use Bitrix\Main\ORM\Query\Query;
use Bitrix\Main\ORM\Query\Result as QueryResult;
use Practice\Gaps;
use Practice\Orm\ObjectClasses;
use Practice\Orm\RowValidator;
use Practice\Orm\RowWriter;
use Practice\Partial;

// Tables override these methods with and without return types, so none is declared.
abstract class DataManager
{
    use Partial;

    public const EVENT_ON_BEFORE_ADD = 'OnBeforeAdd';
    public const EVENT_ON_ADD = 'OnAdd';
    public const EVENT_ON_AFTER_ADD = 'OnAfterAdd';
    public const EVENT_ON_BEFORE_UPDATE = 'OnBeforeUpdate';
    public const EVENT_ON_UPDATE = 'OnUpdate';
    public const EVENT_ON_AFTER_UPDATE = 'OnAfterUpdate';
    public const EVENT_ON_BEFORE_DELETE = 'OnBeforeDelete';
    public const EVENT_ON_DELETE = 'OnDelete';
    public const EVENT_ON_AFTER_DELETE = 'OnAfterDelete';

    /** @return string|null */
    public static function getTableName()
    {
        return null;
    }

    /** @return array */
    public static function getMap()
    {
        return [];
    }

    /** @return string */
    public static function getConnectionName()
    {
        return 'default';
    }

    /** @return string|null */
    public static function getUfId()
    {
        return null;
    }

    /** @return list<callable> */
    public static function fetchDataModification()
    {
        return [];
    }

    /** @return mixed */
    public static function setDefaultScope(Query $query)
    {
        return $query;
    }

    /** @return mixed */
    public static function postInitialize(Entity $entity)
    {
        return null;
    }

    /** @return Entity */
    public static function getEntity()
    {
        return Entity::getInstance(static::class);
    }

    /** @return Query */
    public static function query()
    {
        return new Query(static::getEntity());
    }

    /** @return QueryResult */
    public static function getList(array $parameters = [])
    {
        $query = static::query();
        foreach (array_filter($parameters) as $name => $value) {
            match ($name) {
                'select' => $query->setSelect($value),
                'filter' => is_array($value) ? $query->setFilter($value) : $query->where($value),
                'group' => $query->setGroup($value),
                'order' => $query->setOrder($value),
                'limit' => $query->setLimit($value),
                'offset' => $query->setOffset($value),
                'count_total' => $query->countTotal(),
                'cache' => $query->setCacheTtl($value['ttl'] ?? 0),
                'runtime' => array_map($query->registerRuntimeField(...), array_keys($value), $value),
                default => Gaps::stop('the parameter {name} of getList', name: $name),
            };
        }
        return $query->exec();
    }

    /** @return QueryResult */
    public static function getByPrimary(mixed $primary, array $parameters = [])
    {
        $filter = [$parameters['filter'] ?? []];
        foreach (RowWriter::normalizePrimaryKey(static::getEntity(), $primary) as $name => $value) {
            $filter["=$name"] = $value;
        }
        return static::getList(['filter' => $filter] + $parameters);
    }

    /** @return QueryResult */
    public static function getById(mixed $id)
    {
        return static::getByPrimary($id);
    }

    /** @return array|null */
    public static function getRowById(mixed $id)
    {
        return static::getByPrimary($id, func_get_args()[1] ?? [])->fetch() ?: null;
    }

    /** @return array|null */
    public static function getRow(array $parameters)
    {
        return static::getList(['limit' => 1] + $parameters)->fetch() ?: null;
    }

    /** @return int */
    public static function getCount(mixed $filter = [])
    {
        $query = static::query()->addSelect(new ExpressionField('CNT', 'COUNT(1)'));
        return (int) (is_array($filter) ? $query->setFilter($filter) : $query->where($filter))->fetch()['CNT'];
    }

    /** @return AddResult */
    public static function add(array $data)
    {
        return (new RowWriter(static::getEntity()))->add($data);
    }

    /** @return AddResult */
    public static function addMulti(mixed $rows, mixed $ignoreEvents = false)
    {
        $result = new AddResult();
        foreach ($rows as $row) {
            $result->addErrors((new RowWriter(static::getEntity(), !$ignoreEvents))->add($row)->getErrors());
        }
        return $result;
    }

    /** @return UpdateResult */
    public static function update(mixed $primary, array $data)
    {
        return (new RowWriter(static::getEntity()))->update($primary, $data);
    }

    /** @return DeleteResult */
    public static function delete(mixed $primary)
    {
        return (new RowWriter(static::getEntity()))->delete($primary);
    }

    /** @return void */
    public static function checkFields(Result $result, mixed $primary, array $data)
    {
        $result->addErrors(RowValidator::validateRow(
            static::getEntity(),
            $primary,
            $data,
            $result instanceof AddResult,
        ));
    }

    public static function cleanCache(): void
    {
        static::getEntity()->cleanCache();
    }

    /** @return class-string<EntityObject> */
    public static function getObjectClass()
    {
        return ObjectClasses::declareClass(static::getEntity(), EntityObject::class);
    }

    /** @return class-string<Collection> */
    public static function getCollectionClass()
    {
        return ObjectClasses::declareClass(static::getEntity(), Collection::class);
    }

    public static function createObject(mixed $setDefaultValues = true): EntityObject
    {
        return new (static::getObjectClass())($setDefaultValues);
    }

    public static function wakeUpObject(mixed $row): EntityObject
    {
        return static::getObjectClass()::wakeUp($row);
    }

    public static function createCollection(): Collection
    {
        return new (static::getCollectionClass())();
    }

    /** @return null a table's own handler, such as onBeforeAdd, may pass the event on to this class */
    public static function __callStatic(string $name, array $arguments)
    {
        return preg_match('/^on(Before|After)?(Add|Update|Delete)$/i', $name)
            ? null
            : Gaps::stop(self::class . "::$name");
    }
}
