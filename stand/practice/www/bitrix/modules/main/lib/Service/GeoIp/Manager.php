<?php

namespace Bitrix\Main\Service\GeoIp;

use Bitrix\Main\Context;
use Practice\Partial;

class Manager
{
    use Partial;

    public static function getRealIp(): string|false
    {
        return Context::getCurrent()->getServer()->getRemoteAddr() ?? false;
    }
}
