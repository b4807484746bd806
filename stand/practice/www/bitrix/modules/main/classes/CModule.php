<?php

use Bitrix\Main\Loader;
use Bitrix\Main\ModuleManager;
use Practice\ModuleTasks;

/** Installers redeclare these members freely, so they carry no types that an override would have to repeat. */
class CModule
{
    /** @var string */
    public $MODULE_ID;
    /** @var string */
    public $MODULE_NAME;
    /** @var string */
    public $MODULE_DESCRIPTION;
    /** @var string */
    public $MODULE_VERSION;
    /** @var string */
    public $MODULE_VERSION_DATE;
    /** @var string */
    public $MODULE_GROUP_RIGHTS = 'N';
    /** @var string */
    public $PARTNER_NAME;
    /** @var string */
    public $PARTNER_URI;

    public static function CreateModuleObject(string $moduleId): self|false
    {
        global $DB, $MESS, $APPLICATION;
        $id = preg_replace('/[^\w.]/', '', $moduleId);
        $class = strtr($id, '.', '_');
        $file = Loader::getLocal("modules/$id/install/index.php");
        $file && include_once $file;
        if (!$file && preg_match('/^[a-z0-9]+$/i', $id)) {
            Practice\Gaps::note('the installer of {name}', name: $id);
        }
        return $file && class_exists($class, false) ? new $class() : false;
    }

    public static function IncludeModule(string $moduleName): bool
    {
        return Loader::includeModule($moduleName);
    }

    public static function IncludeModuleEx(string $moduleName): int
    {
        return Loader::includeSharewareModule($moduleName);
    }

    public static function AddAutoloadClasses(?string $module, array $classes = []): void
    {
        Loader::registerAutoLoadClasses($module, $classes);
    }

    /** @return bool */
    public function IsInstalled()
    {
        return ModuleManager::isModuleInstalled($this->MODULE_ID);
    }

    /** @return void */
    public function Add()
    {
        ModuleManager::registerModule($this->MODULE_ID);
    }

    /** @return void */
    public function Remove()
    {
        ModuleManager::unRegisterModule($this->MODULE_ID);
    }

    /** Optional installer steps are no-ops. Any other unknown method is a defect in the installer. */
    public function __call(string $name, array $arguments): mixed
    {
        return match (true) {
            preg_match('/^(Do(Un)?Install|(Un)?Install(DB|Events|Files))$/i', $name) === 1 => null,
            strcasecmp($name, 'GetModuleTasks') === 0 => [],
            strcasecmp($name, 'InstallTasks') === 0 => ModuleTasks::installTasks(
                $this->MODULE_ID,
                $this->GetModuleTasks(),
            ),
            strcasecmp($name, 'UnInstallTasks') === 0 => ModuleTasks::uninstallTasks($this->MODULE_ID),
            default => throw new Error('Call to undefined method ' . static::class . "::$name()"),
        };
    }

    public static function __callStatic(string $name, array $arguments): never
    {
        Practice\Gaps::stop("CModule::$name");
    }
}
