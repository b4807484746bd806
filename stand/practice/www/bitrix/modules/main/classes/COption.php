<?php

use Bitrix\Main\Config\Option;
use Practice\Partial;

class COption
{
    use Partial;

    public static function GetOptionString(
        string $module,
        string $name,
        mixed $default = '',
        mixed $site = false,
    ): mixed {
        return Option::get($module, $name, $default, $site);
    }

    public static function GetOptionInt(string $module, string $name, mixed $default = '', mixed $site = false): int
    {
        return (int) Option::get($module, $name, $default, $site);
    }

    public static function SetOptionString(
        string $module,
        string $name,
        mixed $value = '',
        mixed $description = false,
        mixed $site = '',
    ): bool {
        Option::set($module, $name, $value, $site);
        return true;
    }

    public static function SetOptionInt(string $module, string $name, mixed $value = '', mixed ...$rest): bool
    {
        return self::SetOptionString($module, $name, (int) $value, ...$rest);
    }

    public static function RemoveOption(string $module, string $name = '', mixed $site = false): void
    {
        Option::delete($module, array_filter(['name' => $name, 'site_id' => $site]));
    }
}
