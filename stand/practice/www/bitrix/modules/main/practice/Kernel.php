<?php

namespace Practice;

use Bitrix\Main\Loader;

final class Kernel
{
    private const CONSTANTS = [
        'BX_ROOT' => '/bitrix', 'BX_PERSONAL_ROOT' => '/bitrix', 'BX_UTF' => true, 'BX_DIR_PERMISSIONS' => 0755,
        'BX_FILE_PERMISSIONS' => 0644, 'SITE_ID' => 's1', 'SITE_DIR' => '/', 'SITE_CHARSET' => 'UTF-8',
        'LANGUAGE_ID' => 'ru', 'LANG' => 'ru', 'LANG_CHARSET' => 'UTF-8', 'FORMAT_DATE' => 'DD.MM.YYYY',
        'FORMAT_DATETIME' => 'DD.MM.YYYY HH:MI:SS',
    ];

    public static function initializeKernel(): void
    {
        spl_autoload_register(ClassLoader::loadClass(...));
        spl_autoload_register(Loader::autoLoad(...));
        Gaps::startReporting();
        require_once "$_SERVER[DOCUMENT_ROOT]/bitrix/php_interface/dbconn.php";
        foreach (self::CONSTANTS as $name => $value) {
            defined($name) || define($name, $value);
        }
        ClassLoader::registerModule('main');
        // Modules extend the classes of ui without including it.
        ClassLoader::registerModule('ui');
        ErrorHandlers::registerHandlers();
        require __DIR__ . '/../include/constants.php';
        foreach ($_POST + $_GET as $name => $value) {
            $GLOBALS[$name] ??= $value;
        }
        $GLOBALS['DOCUMENT_ROOT'] = $_SERVER['DOCUMENT_ROOT'];
        $GLOBALS['REQUEST_METHOD'] = $_SERVER['REQUEST_METHOD'] ?? null;
        $GLOBALS['DBType'] = 'mysql';
        $GLOBALS['APPLICATION'] = new \CMain();
        $GLOBALS['DB'] = new \CDatabase();
        $GLOBALS['USER_FIELD_MANAGER'] = new \CUserTypeManager();
        $GLOBALS['CACHE_MANAGER'] = new \CCacheManager();
        defined('ADMIN_SECTION') && self::prepareAdminSection();
        \Bitrix\Main\Application::getInstance();
    }

    public static function prepareAdminSection(): void
    {
        $GLOBALS['adminMenu'] ??= new AdminMenu();
        foreach (['adminPage', 'adminChain', 'adminSidePanelHelper'] as $name) {
            $GLOBALS[$name] ??= new MissingGlobal('$' . $name);
        }
    }
}
