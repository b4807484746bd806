<?php

use Practice\Partial;

/** Every user of the practice portal is in the server's time zone. */
class CTimeZone
{
    use Partial;

    public static function GetOffset(mixed $userId = null): int
    {
        return 0;
    }

    public static function Enabled(): bool
    {
        return false;
    }
}
