<?php

namespace Bitrix\Main;

use Practice\Gaps;
use Practice\Partial;
use Practice\Rows;

class ModuleManager
{
    use Partial;

    public static function getInstalledModules(): array
    {
        $read = static fn (): array => array_column(Rows::selectRows('b_module')->fetchAll(), null, 'ID');
        return Application::getInstance()->getManagedCache()->getOrCompute('b_module', $read);
    }

    public static function isModuleInstalled(mixed $moduleName): bool
    {
        $installed = isset(self::getInstalledModules()[(string) $moduleName]);
        $installed || Gaps::reportAbsentModule((string) $moduleName);
        return $installed;
    }

    public static function getVersion(string $moduleName): string|false
    {
        $file = self::isModuleInstalled($moduleName) ? Loader::getLocal("modules/$moduleName/install/version.php") : '';
        $arModuleVersion = [];
        $file && include $file;
        return $arModuleVersion['VERSION'] ?? false;
    }

    /** A plain insert: registering twice fails. */
    public static function registerModule(string $moduleName): void
    {
        Rows::insertRow('b_module', ['ID' => $moduleName]);
        self::invalidateCache($moduleName);
    }

    /** Also deletes the module's agents and rights. Options, handlers, fields, tables and files remain. */
    public static function unRegisterModule(string $moduleName): void
    {
        Rows::deleteRows('b_agent', ['MODULE_ID' => $moduleName]);
        Rows::deleteRows('b_module_group', ['MODULE_ID' => $moduleName]);
        Rows::deleteRows('b_module', ['ID' => $moduleName]);
        self::invalidateCache($moduleName);
    }

    private static function invalidateCache(string $moduleName): void
    {
        Application::getInstance()->getManagedCache()->clean('b_module');
        Loader::clearModuleCache($moduleName);
    }
}
