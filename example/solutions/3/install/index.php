<?php

declare(strict_types=1);

use Acme\Demo\Agent\NightlyImport;
use Acme\Lib\Agent\Interval;
use Acme\Lib\Install\AgentStep;
use Acme\Lib\Install\Installer;
use Acme\Lib\Install\TableStep;
use Bitrix\Main\Loader;

class acme_demo extends CModule
{
    public function __construct()
    {
        $arModuleVersion = [];
        include __DIR__ . '/version.php';

        $this->MODULE_ID = 'acme.demo';
        $this->MODULE_NAME = 'Демонстрационный модуль';
        $this->MODULE_VERSION = $arModuleVersion['VERSION'];
        $this->MODULE_VERSION_DATE = $arModuleVersion['VERSION_DATE'];
    }

    public function DoInstall(): void
    {
        $this->installer()->install();
    }

    public function DoUninstall(): void
    {
        $this->installer()->uninstall();
    }

    private function installer(): Installer
    {
        Loader::includeModule('acme.lib');

        return (new Installer($this->MODULE_ID))
            ->add(new TableStep('acme_demo_price', 'SKU varchar(64) PRIMARY KEY, PRICE decimal(12,2)'))
            ->add(new AgentStep(NightlyImport::class, Interval::Daily));
    }
}
