<?php

namespace Bitrix\Main\UserField\Types;

class StringType extends BaseType
{
    public const USER_TYPE_ID = 'string';

    /** @return array */
    protected static function getDescription()
    {
        return ['DESCRIPTION' => 'String', 'BASE_TYPE' => \CUserTypeManager::BASE_TYPE_STRING];
    }
}
