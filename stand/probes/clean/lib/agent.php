<?php

namespace Bxshef\Clean;

use Bitrix\Main\Config\Option;

class Agent
{
    public static function run(): string
    {
        Option::set('bxshef.clean', 'agent_ran', 'Y');
        return '\Bxshef\Clean\Agent::run();';
    }
}
