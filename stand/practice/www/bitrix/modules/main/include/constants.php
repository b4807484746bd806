<?php

require __DIR__ . '/../install/version.php';

define('SM_VERSION', $arModuleVersion['VERSION']);
define('SM_VERSION_DATE', $arModuleVersion['VERSION_DATE']);

define('SITE_SERVER_NAME', 'localhost');
define('SITE_TEMPLATE_ID', '.default');
define('SITE_TEMPLATE_PATH', '/bitrix/templates/.default');
define('LANG_DIR', SITE_DIR);
define('LANG_ADMIN_LID', LANGUAGE_ID);
define('ADMIN_THEME_ID', '.default');
define('MODULE_NOT_FOUND', 0);
define('MODULE_INSTALLED', 1);
define('MODULE_DEMO', 2);
define('MODULE_DEMO_EXPIRED', 3);
define('POST_FORM_ACTION_URI', htmlspecialcharsbx($_SERVER['REQUEST_URI'] ?? ''));

$GLOBALS['stackCacheManager'] = new CStackCacheManager();
$_SESSION = [];
