<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class UserTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_user';
    }

    /** @return string */
    public static function getUfId()
    {
        return 'USER';
    }
}
