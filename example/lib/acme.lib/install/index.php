<?php

declare(strict_types=1);

use Bitrix\Main\ModuleManager;

class acme_lib extends CModule
{
    public function __construct()
    {
        $arModuleVersion = [];
        include __DIR__ . '/version.php';

        $this->MODULE_ID = 'acme.lib';
        $this->MODULE_VERSION = $arModuleVersion['VERSION'];
        $this->MODULE_VERSION_DATE = $arModuleVersion['VERSION_DATE'];
        $this->MODULE_NAME = 'Acme: библиотека для модулей';
        $this->MODULE_DESCRIPTION = 'Агенты, настройки, обработчики событий и импорт CSV.';
    }

    public function DoInstall(): void
    {
        if (!ModuleManager::isModuleInstalled($this->MODULE_ID)) {
            ModuleManager::registerModule($this->MODULE_ID);
        }
    }

    public function DoUninstall(): void
    {
        ModuleManager::unRegisterModule($this->MODULE_ID);
    }
}
