<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class GroupTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_group';
    }
}
