<?php

declare(strict_types=1);

namespace Acme\Demo\Agent;

use Acme\Demo\PriceImport;
use Acme\Lib\Agent\BaseAgent;
use Bitrix\Main\Loader;

Loader::includeModule('acme.lib');

final class NightlyImport extends BaseAgent
{
    protected function execute(): void
    {
        PriceImport::run();
    }
}
