<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class IblockTable extends KernelTable
{
    public const PROPERTY_STORAGE_COMMON = 1;
    public const PROPERTY_STORAGE_SEPARATE = 2;

    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            self::createReference('TYPE', TypeTable::class, 'IBLOCK_TYPE_ID'),
        ];
    }
}
