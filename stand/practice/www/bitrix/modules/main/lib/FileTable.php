<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class FileTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_file';
    }
}
