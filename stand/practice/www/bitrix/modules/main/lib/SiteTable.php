<?php

namespace Bitrix\Main;

use Bitrix\Main\Localization\LanguageTable;
use Bitrix\Main\ORM\Fields\ExpressionField;
use Practice\Orm\KernelTable;

class SiteTable extends KernelTable
{
    /** @return string */
    public static function getTableName()
    {
        return 'b_lang';
    }

    /** @return array */
    public static function getMap()
    {
        return [
            ...parent::getMap(),
            new ExpressionField('ID', '%s', 'LID'),
            self::createReference('LANGUAGE', LanguageTable::class, 'LANGUAGE_ID', 'LID'),
        ];
    }
}
