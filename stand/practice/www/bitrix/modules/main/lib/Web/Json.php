<?php

namespace Bitrix\Main\Web;

use Bitrix\Main\ArgumentException;
use Practice\Partial;

class Json
{
    use Partial;

    private const ESCAPING = JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_APOS | JSON_HEX_QUOT;

    public static function encode(mixed $data, ?int $options = null): string
    {
        $text = json_encode($data, $options ?? self::ESCAPING);
        return $text === false ? throw new ArgumentException(json_last_error_msg(), 'data') : $text;
    }

    public static function decode(mixed $data): mixed
    {
        $value = json_decode((string) $data, true);
        return json_last_error() ? throw new ArgumentException(json_last_error_msg(), 'data') : $value;
    }
}
