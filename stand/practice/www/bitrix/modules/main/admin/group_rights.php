<?php

// The tab of a settings page that gives each group its right to the module in $module_id.

use Bitrix\Main\Config\Option;
use Practice\Admin\Controls;

(static function (string $module, bool $isSaving): void {
    if ($isSaving && check_bitrix_sessid() && CMain::GetGroupRight($module) === 'W') {
        isset($_POST['GROUP_DEFAULT_RIGHT'])
            && Option::set($module, 'GROUP_DEFAULT_RIGHT', $_POST['GROUP_DEFAULT_RIGHT']);
        foreach ($_POST['GROUPS'] ?? [] as $index => $group) {
            $right = $_POST['RIGHTS'][$index] ?? '';
            $right === '' ? CMain::DelGroupRight($module, [$group]) : CMain::SetGroupRight($module, $group, $right);
        }
    }
    $installer = CModule::CreateModuleObject($module);
    $letters = $installer && method_exists($installer, 'GetModuleRightList')
        ? Controls::getReferenceLabels($installer->GetModuleRightList())
        : ['D' => '[D]', 'R' => '[R]', 'W' => '[W]'];
    $default = Option::get($module, 'GROUP_DEFAULT_RIGHT', 'D');
    echo Controls::renderRow(
        GetMessage('MAIN_BY_DEFAULT'),
        Controls::renderSelect('GROUP_DEFAULT_RIGHT', $letters, $default),
    );
    foreach (Practice\Rows::selectRows('b_group', ['!ID' => 1]) as $group) {
        $right = Controls::renderSelect(
            'RIGHTS[]',
            ['' => ''] + $letters,
            CMain::GetGroupRight($module, [$group['ID']], 'N'),
        );
        echo Controls::renderRow(
            htmlspecialcharsbx($group['NAME']),
            Controls::renderInput('hidden', 'GROUPS[]', $group['ID']) . $right,
        );
    }
})((string) ($module_id ?? ''), ($_SERVER['REQUEST_METHOD'] ?? '') === 'POST' && ($Update ?? '') !== '');
