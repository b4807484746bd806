<?php

namespace Bitrix\Main\UserField\Types;

use Practice\Partial;

/** A module's own type of user field can be declared and given to a field. Drawing one is a gap. */
abstract class BaseType
{
    use Partial;

    public const USER_TYPE_ID = null;
    public const RENDER_COMPONENT = null;
    public const MODE_VIEW = 'main.view';
    public const MODE_EDIT = 'main.edit';

    /** @return array */
    public static function getUserTypeDescription()
    {
        return static::getDescription() + ['USER_TYPE_ID' => static::USER_TYPE_ID, 'CLASS_NAME' => static::class];
    }
}
