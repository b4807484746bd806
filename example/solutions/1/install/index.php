<?php

declare(strict_types=1);

use Acme\Lib\Install\Installer;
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

        return new Installer($this->MODULE_ID);
    }
}
