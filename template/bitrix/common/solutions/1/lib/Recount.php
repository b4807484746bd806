<?php

declare(strict_types=1);

namespace __Vendor__\Demo;

final class Recount
{
    public static function run(): string
    {
        return '\\' . self::class . '::run();';
    }
}
