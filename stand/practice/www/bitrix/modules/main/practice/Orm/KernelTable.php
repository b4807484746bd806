<?php

namespace Practice\Orm;

use Bitrix\Main\Application;
use Bitrix\Main\ORM\Data\DataManager;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\Relations\Reference;
use Bitrix\Main\ORM\Query\Join;

/** A table of the kernel itself, whose map is read from practice.sql. A field that it lacks is a gap. */
abstract class KernelTable extends DataManager
{
    /** @return array */
    public static function getMap()
    {
        $fields = Application::getConnection()->getTableFields(static::getTableName());
        return array_map(static fn (Field $field): Field => clone $field, $fields);
    }

    /** @return Reference */
    protected static function createReference(
        string $name,
        string $class,
        string $localField,
        string $remoteField = 'ID',
    ) {
        return new Reference($name, $class, Join::on("this.$localField", "ref.$remoteField"));
    }
}
