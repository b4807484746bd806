<?php

declare(strict_types=1);

use Bitrix\Main\ModuleManager;

class __vendor___demo extends CModule
{
    public function __construct()
    {
        $arModuleVersion = [];
        include __DIR__ . '/version.php';

        $this->MODULE_ID = '__vendor__.demo';
        $this->MODULE_NAME = '__vendor__.demo';
        $this->MODULE_VERSION = $arModuleVersion['VERSION'];
        $this->MODULE_VERSION_DATE = $arModuleVersion['VERSION_DATE'];
    }

    public function DoInstall(): void
    {
        ModuleManager::registerModule($this->MODULE_ID);
        CAgent::AddAgent('\__Vendor__\Demo\Recount::run();', $this->MODULE_ID, 'N', 86400);
    }

    public function DoUninstall(): void
    {
        CAgent::RemoveModuleAgents($this->MODULE_ID);
        ModuleManager::unRegisterModule($this->MODULE_ID);
    }
}
