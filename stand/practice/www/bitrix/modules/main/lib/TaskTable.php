<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class TaskTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_task';
    }
}
