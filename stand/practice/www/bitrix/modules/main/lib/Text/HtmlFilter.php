<?php

namespace Bitrix\Main\Text;

use Practice\Partial;

class HtmlFilter
{
    use Partial;

    public static function encode(mixed $string, int $flags = ENT_COMPAT, bool $doubleEncode = true): string
    {
        return htmlspecialcharsbx($string, $flags, $doubleEncode);
    }
}
