<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class PropertyTable extends KernelTable
{
    public const TYPE_STRING = 'S';
    public const TYPE_NUMBER = 'N';
    public const TYPE_FILE = 'F';
    public const TYPE_ELEMENT = 'E';
    public const TYPE_SECTION = 'G';
    public const TYPE_LIST = 'L';
    public const CHECKBOX = 'C';
    public const LISTBOX = 'L';

    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock_property';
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
