<?php

use Practice\Partial;

class CUtil
{
    use Partial;

    public static function InitJSCore(mixed $arExt = [], mixed $bReturn = false): bool
    {
        return CJSCore::Init($arExt, $bReturn);
    }

    public static function JSEscape(mixed $s): string
    {
        return strtr(addcslashes((string) $s, "\\'\"\n\r"), ['</' => '<\/', "\u{2028}" => ' ']);
    }

    /** Numbers become text, unless `$bExtType` is set. */
    public static function PhpToJSObject(
        mixed $arData,
        mixed $bWS = false,
        mixed $bSkipTilda = false,
        mixed $bExtType = false,
    ): string {
        $write = static fn (mixed $value): string => self::PhpToJSObject($value, $bWS, $bSkipTilda, $bExtType);
        if (!is_array($arData)) {
            $isBare = is_bool($arData) || ($bExtType && (is_int($arData) || is_float($arData)));
            return $isBare ? json_encode($arData) : "'" . self::JSEscape($arData) . "'";
        }
        $names = array_filter(array_keys($arData), static fn (mixed $key): bool => !$bSkipTilda || "$key"[0] !== '~');
        $pair = static fn (mixed $key): string => $write("$key") . ':' . $write($arData[$key]);
        return array_is_list($arData)
            ? '[' . implode(',', array_map($write, $arData)) . ']'
            : '{' . implode(',', array_map($pair, $names)) . '}';
    }
}
