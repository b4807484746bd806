<?php

use Bitrix\Main\Application;
use Bitrix\Main\Config\Option;

/** Removes only its registration. Some of its leftovers do not contain its id. */
class bxshef_leaky extends CModule
{
    /** @var string */
    public $MODULE_ID = 'bxshef.leaky';

    public function DoInstall(): void
    {
        RegisterModule($this->MODULE_ID);
        RegisterModuleDependences('main', 'OnBxshefProbe', $this->MODULE_ID, 'Probe', 'handle');
        Option::set($this->MODULE_ID, 'token', 'x');
        Option::set('main', 'probe_foreign', 'Y');
        CAgent::AddAgent('strval("");', 'main', 'N', 86400, '', 'N');
        (new CUserTypeEntity())->Add(['ENTITY_ID' => 'PROBE', 'FIELD_NAME' => 'UF_PROBE', 'USER_TYPE_ID' => 'string']);
        Application::getConnection()->queryExecute('CREATE TABLE probe_rows (ID int PRIMARY KEY)');
        RewriteFile("$_SERVER[DOCUMENT_ROOT]/bitrix/js/bxshef.leaky/probe.js", '');
        CheckDirPath("$_SERVER[DOCUMENT_ROOT]/upload/tmp/bxshef.leaky/");
    }

    public function DoUninstall(): void
    {
        UnRegisterModule($this->MODULE_ID);
    }
}
