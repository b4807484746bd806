<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class UserFieldTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_user_field';
    }
}
