<?php

use Practice\Partial;
use Practice\LegacyTable;

class CEventLog
{
    use Partial;

    public const SEVERITY_SECURITY = 'SECURITY';
    public const SEVERITY_ERROR = 'ERROR';
    public const SEVERITY_WARNING = 'WARNING';
    public const SEVERITY_INFO = 'INFO';
    public const SEVERITY_DEBUG = 'DEBUG';

    public static function Add(array $arFields): int
    {
        return (new LegacyTable('b_event_log'))->add($arFields + ['USER_ID' => $GLOBALS['USER']?->GetID()]);
    }

    public static function Log(mixed ...$values): int
    {
        $names = ['SEVERITY', 'AUDIT_TYPE_ID', 'MODULE_ID', 'ITEM_ID', 'DESCRIPTION', 'SITE_ID'];
        return self::Add(array_combine(array_slice($names, 0, count($values)), $values));
    }

    public static function GetList(mixed $arOrder = ['ID' => 'DESC'], mixed $arFilter = []): CDBResult
    {
        return new CDBResult((new LegacyTable('b_event_log'))->findRows($arFilter, $arOrder));
    }
}
