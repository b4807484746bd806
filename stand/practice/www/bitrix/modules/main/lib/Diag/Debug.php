<?php

namespace Bitrix\Main\Diag;

use Bitrix\Main\Loader;
use Practice\Partial;

class Debug
{
    use Partial;

    /** The path is relative to the document root. */
    public static function writeToFile(mixed $var, mixed $varName = '', mixed $fileName = ''): void
    {
        $file = Loader::getDocumentRoot() . '/' . ($fileName ?: '__bx_log.log');
        @file_put_contents($file, ($varName ? "$varName:\n" : '') . print_r($var, true) . "\n", FILE_APPEND);
    }

    public static function dumpToFile(mixed $var, mixed $varName = '', mixed $fileName = ''): void
    {
        self::writeToFile(var_export($var, true), $varName, $fileName);
    }
}
