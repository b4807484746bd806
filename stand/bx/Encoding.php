<?php

declare(strict_types=1);

namespace Bxshef;

final class Encoding
{
    /** A module's language files may be in windows-1251 whatever the portal's own encoding is. */
    public static function toUtf8(string $text): string
    {
        return mb_check_encoding($text, 'UTF-8') ? $text : mb_convert_encoding($text, 'UTF-8', 'Windows-1251');
    }
}
