<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class PropertyEnumerationTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock_property_enum';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            self::createReference('PROPERTY', PropertyTable::class, 'PROPERTY_ID'),
        ];
    }
}
