<?php

namespace Bitrix\Main;

use Practice\Orm\KernelTable;

class UserGroupTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_user_group';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            self::createReference('USER', UserTable::class, 'USER_ID'),
            self::createReference('GROUP', GroupTable::class, 'GROUP_ID'),
        ];
    }
}
