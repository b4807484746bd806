<?php

use Bitrix\Main\Localization\Loc;
use Bitrix\Main\Type\Date;
use Bitrix\Main\Type\DateTime;
use Practice\DateFormatter;

function htmlspecialcharsEx(mixed $text): string
{
    return htmlspecialcharsbx($text);
}

function htmlspecialcharsback(mixed $text): string
{
    return htmlspecialchars_decode((string) $text, ENT_COMPAT);
}

function ToUpper(mixed $text): string
{
    return mb_strtoupper((string) $text);
}

function ToLower(mixed $text): string
{
    return mb_strtolower((string) $text);
}

function randString(int $length = 10, string|false $characters = false): string
{
    $characters = $characters ?: implode([...range('a', 'z'), ...range('A', 'Z'), ...range(0, 9)]);
    $pickCharacter = static fn (): string => $characters[random_int(0, strlen($characters) - 1)];
    return implode(array_map($pickCharacter, array_fill(0, $length, null)));
}

/** @param string|false $format as the site writes it: DD.MM.YYYY HH:MI:SS */
function MakeTimeStamp(mixed $datetime, string|false $format = false): int|false
{
    $parsed = DateTime::tryParse((string) $datetime, $format ? DateTime::convertFormatToPhp($format) : null);
    return $parsed?->getTimestamp() ?? false;
}

function GetMessageJS(mixed $code, mixed $replace = null): string
{
    return CUtil::JSEscape(Loc::getMessage($code, $replace ?: null));
}

/** The address may follow a name, in angle brackets. */
function check_email(mixed $email): bool
{
    return (bool) filter_var(preg_replace('/^.*<(.*)>$/s', '$1', trim((string) $email)), FILTER_VALIDATE_EMAIL);
}

function is_set(mixed &$value, mixed $key = false): bool
{
    return $key === false ? isset($value) : is_array($value) && array_key_exists($key, $value);
}

function FormatDate(mixed $format = '', mixed $time = false): string
{
    return DateFormatter::formatDate(
        $format ?: 'FULL',
        $time instanceof Date ? $time->getTimestamp() : (int) ($time ?: time()),
    );
}
