<?php

namespace Bitrix\Main\Localization;

use Bitrix\Main\ORM\Fields\ExpressionField;
use Practice\Orm\KernelTable;

class LanguageTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_language';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            new ExpressionField('ID', '%s', 'LID'),
        ];
    }
}
