<?php

declare(strict_types=1);

use Bitrix\Main\Config\Option;

class acme_demo extends CModule
{
    public function __construct()
    {
        $this->MODULE_ID = 'acme.demo';
        $this->MODULE_NAME = 'Модуль, написанный без библиотеки';
    }

    public function DoInstall(): void
    {
        RegisterModule($this->MODULE_ID);
        Option::set('main', 'acme_demo_batch_size', '50');
    }

    public function DoUninstall(): void
    {
        UnRegisterModule($this->MODULE_ID);
    }
}
