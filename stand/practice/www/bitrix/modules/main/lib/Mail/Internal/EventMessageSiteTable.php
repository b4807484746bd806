<?php

namespace Bitrix\Main\Mail\Internal;

use Practice\Orm\KernelTable;

class EventMessageSiteTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_event_message_site';
    }
}
