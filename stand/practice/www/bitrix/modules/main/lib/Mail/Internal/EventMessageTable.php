<?php

namespace Bitrix\Main\Mail\Internal;

use Practice\Orm\KernelTable;

class EventMessageTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_event_message';
    }
}
