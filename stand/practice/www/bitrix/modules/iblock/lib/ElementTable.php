<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class ElementTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock_element';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            self::createReference('IBLOCK', IblockTable::class, 'IBLOCK_ID'),
        ];
    }
}
