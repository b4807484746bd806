<?php

// A module's settings: /bitrix/admin/settings.php?mid=acme.demo shows its options.php, and a POST there saves them.

require_once __DIR__ . '/../modules/main/include/prolog_admin_before.php';

$USER->IsAdmin() || $APPLICATION->AuthForm(GetMessage('ACCESS_DENIED'));
$mid = (string) ($_REQUEST['mid'] ?? '') ?: 'main';
$practiceOptions = IsModuleInstalled($mid) ? Bitrix\Main\Loader::getLocal("modules/$mid/options.php") : false;
Practice\ClassLoader::isKernelModule($mid) && Practice\Gaps::stop('the settings page of {name}', name: $mid);
$APPLICATION->SetTitle(GetMessage('MAIN_TAB_SET') . ': ' . htmlspecialcharsbx($mid));

require __DIR__ . '/../modules/main/include/prolog_admin_after.php';
if ($practiceOptions) {
    include $practiceOptions;
} else {
    ShowError("No installed module $mid has settings.");
}
require __DIR__ . '/../modules/main/include/epilog_admin.php';
