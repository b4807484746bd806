<?php

use Bitrix\Main\Config\Option;
use Bitrix\Main\ModuleManager;

class shop_stock extends CModule
{
    public $MODULE_ID = 'shop.stock';
    public $MODULE_VERSION = '1.0.0';

    public function DoInstall(): void
    {
        ModuleManager::registerModule($this->MODULE_ID);
        Option::set($this->MODULE_ID, 'threshold', '10');
    }

    public function DoUninstall(): void
    {
        ModuleManager::unRegisterModule($this->MODULE_ID);
    }
}
