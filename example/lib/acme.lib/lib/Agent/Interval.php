<?php

declare(strict_types=1);

namespace Acme\Lib\Agent;

/** Пауза между запусками агента, в секундах. */
enum Interval: int
{
    case FiveMinutes = 300;
    case Hourly = 3600;
    case Daily = 86400;
}
