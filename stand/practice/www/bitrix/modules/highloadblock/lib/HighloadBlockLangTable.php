<?php

namespace Bitrix\Highloadblock;

use Practice\Orm\KernelTable;

class HighloadBlockLangTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_hlblock_entity_lang';
    }
}
