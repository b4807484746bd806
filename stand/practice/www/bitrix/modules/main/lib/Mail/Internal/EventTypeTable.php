<?php

namespace Bitrix\Main\Mail\Internal;

use Practice\Orm\KernelTable;

class EventTypeTable extends KernelTable
{
    public const TYPE_EMAIL = 'email';
    public const TYPE_SMS = 'sms';

    /** @return string */
    public static function getTableName()
    {
        return 'b_event_type';
    }
}
