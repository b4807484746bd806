<?php

namespace Bitrix\Iblock;

use Practice\Orm\KernelTable;

class TypeTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_iblock_type';
    }
}
