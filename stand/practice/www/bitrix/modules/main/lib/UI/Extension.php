<?php

namespace Bitrix\Main\UI;

use Practice\Partial;

class Extension
{
    use Partial;

    public static function load(mixed $extNames): void
    {
        \CJSCore::Init($extNames);
    }
}
