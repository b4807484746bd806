<?php

namespace Shop\Core;

use Bitrix\Main\Config\Option;

final class Settings
{
    public static function get(string $module, string $name): string
    {
        return Option::get($module, $name);
    }
}
