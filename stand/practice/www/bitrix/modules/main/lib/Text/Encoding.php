<?php

namespace Bitrix\Main\Text;

use Practice\Partial;

class Encoding
{
    use Partial;

    public static function convertEncoding(mixed $data, string $charsetFrom, string $charsetTo): mixed
    {
        $convert = static fn (mixed $part): mixed => self::convertEncoding($part, $charsetFrom, $charsetTo);
        return match (true) {
            is_array($data) => array_combine(array_map($convert, array_keys($data)), array_map($convert, $data)),
            is_string($data) => mb_convert_encoding($data, $charsetTo, $charsetFrom),
            default => $data,
        };
    }
}
