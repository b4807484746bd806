<?php

use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** Notifications for administrators. They are stored but not rendered. */
class CAdminNotify
{
    use Partial;

    public const TYPE_NORMAL = 'M';
    public const TYPE_ERROR = 'E';

    /** A notice replaces the earlier one with its tag. */
    public static function Add(array $arFields): int
    {
        self::DeleteByTag($arFields['TAG'] ?? '');
        return (new LegacyTable('b_admin_notify'))->add($arFields);
    }

    public static function GetList(mixed $arSort = [], mixed $arFilter = []): CDBResult
    {
        return new CDBResult((new LegacyTable('b_admin_notify'))->findRows($arFilter, $arSort));
    }

    public static function DeleteByTag(mixed $tag): void
    {
        $tag && Rows::deleteRows('b_admin_notify', ['TAG' => $tag]);
    }

    public static function DeleteByModule(string $moduleId): void
    {
        Rows::deleteRows('b_admin_notify', ['MODULE_ID' => $moduleId]);
    }
}
