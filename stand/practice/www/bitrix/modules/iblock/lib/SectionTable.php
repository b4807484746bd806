<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class SectionTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock_section';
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
