<?php

use Bitrix\Main\Application;
use Bitrix\Main\Config\Option;

/** Creates one artifact of each kind, and removes them all on uninstall. */
class bxshef_clean extends CModule
{
    private const HANDLER = ['main', 'OnEndBufferContent', 'bxshef.clean', 'Bxshef\Clean\Page', 'seen'];
    private const FIELD = ['ENTITY_ID' => 'BXSHEF_PROBE', 'FIELD_NAME' => 'UF_BXSHEF_CLEAN'];

    /** @var string */
    public $MODULE_ID = 'bxshef.clean';

    public function DoInstall(): bool
    {
        if (!$GLOBALS['USER']->IsAdmin() || !check_bitrix_sessid()) {
            return false;
        }
        RegisterModule($this->MODULE_ID);
        RegisterModuleDependences(...self::HANDLER);
        Option::set($this->MODULE_ID, 'greeting', 'привет');
        CAgent::AddAgent('\Bxshef\Clean\Agent::run();', $this->MODULE_ID);
        (new CUserTypeEntity())->Add(self::FIELD + ['USER_TYPE_ID' => 'string']);
        Application::getConnection()->queryExecute('CREATE TABLE bxshef_clean (ID int PRIMARY KEY)');
        RewriteFile("$_SERVER[DOCUMENT_ROOT]/bitrix/js/bxshef.clean/probe.js", '');
        return true;
    }

    public function DoUninstall(): void
    {
        DeleteDirFilesEx('/bitrix/js/bxshef.clean');
        Application::getConnection()->dropTable('bxshef_clean');
        (new CUserTypeEntity())->Delete(CUserTypeEntity::GetList([], self::FIELD)->Fetch()['ID']);
        // The options are deleted only if the agent ran and both pages completed, so a skipped check leaves leftovers.
        $happened = fn (string $name): bool => Option::get($this->MODULE_ID, $name) === 'Y';
        if ($happened('agent_ran') && $happened('public_page') && $happened('admin_page')) {
            Option::delete($this->MODULE_ID);
        }
        UnRegisterModuleDependences(...self::HANDLER);
        UnRegisterModule($this->MODULE_ID);
    }
}
