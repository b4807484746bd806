<?php

use Bitrix\Main\UrlRewriter;
use Practice\Partial;

/** As UrlRewriter, with the site among the fields. */
class CUrlRewriter
{
    use Partial;

    public static function GetList(array $arFilter = [], array $arOrder = []): array
    {
        return UrlRewriter::getList(...self::extractSiteArguments($arFilter), arOrder: $arOrder);
    }

    public static function Add(array $arFields): void
    {
        UrlRewriter::add(...self::extractSiteArguments($arFields));
    }

    public static function Update(array $arFilter, array $arFields): void
    {
        UrlRewriter::update(...self::extractSiteArguments($arFilter), arFields: $arFields);
    }

    public static function Delete(array $arFilter): void
    {
        UrlRewriter::delete(...self::extractSiteArguments($arFilter));
    }

    /** @return array{string, array} */
    private static function extractSiteArguments(array $fields): array
    {
        return [($fields['SITE_ID'] ?? '') ?: SITE_ID, array_diff_key($fields, ['SITE_ID' => true])];
    }
}
