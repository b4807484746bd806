<?php

namespace Shop\Core;

final class Schedule
{
    public static function repeatEvery(int $seconds, string $call, string $module): void
    {
        \CAgent::AddAgent($call, $module, 'N', $seconds);
    }
}
