<?php

use Bitrix\Main\Config\Option;
use Bitrix\Main\Context;

/** Two steps per wizard. It reads the step from a global on install, and from the request on uninstall. */
class bxshef_wizard extends CModule
{
    /** @var string */
    public $MODULE_ID = 'bxshef.wizard';

    public function DoInstall(): void
    {
        global $APPLICATION, $step;
        if ((int) $step < 2 || !check_bitrix_sessid()) {
            $APPLICATION->IncludeAdminFile('Install', __DIR__ . '/question.php');
        }
        RegisterModule($this->MODULE_ID);
        Option::set($this->MODULE_ID, 'colour', $_REQUEST['colour']);
        $APPLICATION->IncludeAdminFile('Installed', __DIR__ . '/done.php');
    }

    public function DoUninstall(): void
    {
        global $APPLICATION;
        $request = Context::getCurrent()->getRequest();
        if ((int) $request['step'] < 2 || !check_bitrix_sessid()) {
            $APPLICATION->IncludeAdminFile('Uninstall', __DIR__ . '/question.php');
        }
        if ($request['savedata'] !== 'Y') {
            Option::delete($this->MODULE_ID);
        }
        UnRegisterModule($this->MODULE_ID);
        $APPLICATION->IncludeAdminFile('Uninstalled', __DIR__ . '/done.php');
    }
}
