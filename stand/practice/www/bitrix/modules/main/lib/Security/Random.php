<?php

namespace Bitrix\Main\Security;

use Practice\Partial;

class Random
{
    use Partial;

    public static function getString(int $length, mixed $caseSensitive = false): string
    {
        return randString(
            $length,
            '0123456789' . implode(range('a', 'z')) . ($caseSensitive ? implode(range('A', 'Z')) : ''),
        );
    }

    public static function getInteger(int $min = 0, int $max = PHP_INT_MAX): int
    {
        return random_int($min, $max);
    }
}
