<?php

use Practice\Admin\Controls;
use Practice\Admin\SettingRows;

function ShowMessage(mixed $message): void
{
    $parts = is_array($message) ? $message : ['MESSAGE' => $message];
    ($parts['TYPE'] ?? '') === 'OK' ? ShowNote($parts['MESSAGE']) : ShowError($parts['MESSAGE'] ?? '');
}

function BeginNote(string $attributes = ''): string
{
    return "<div class=\"adm-info-message\" $attributes>";
}

function EndNote(): string
{
    return '</div>';
}

/** @param array $list the labels under REFERENCE and the values under REFERENCE_ID */
function SelectBoxFromArray(string $name, array $list, mixed $value = '', mixed $first = '', mixed $more = ''): string
{
    return Controls::renderSelect(
        $name,
        ($first ? ['' => $first] : []) + Controls::getReferenceLabels($list),
        $value,
        $more,
    );
}

function SelectBoxMFromArray(string $name, array $list, mixed $values, mixed $first = ''): string
{
    return Controls::renderSelect(
        $name,
        ($first ? ['' => $first] : []) + Controls::getReferenceLabels($list),
        $values,
        'multiple',
    );
}

function InputType(
    string $type,
    string $name,
    mixed $value,
    mixed $chosen,
    mixed $printsValue = false,
    mixed $label = '',
    mixed $more = '',
): string {
    $isChosen = in_array("$value", is_array($chosen) ? $chosen : explode(',', "$chosen"));
    return Controls::renderInput($type, $name, $value, ($isChosen ? 'checked ' : '') . $more)
        . ($printsValue ? $value : $label);
}

function __AdmSettingsDrawList(string $moduleId, array $options): void
{
    array_map(static fn (mixed $option): mixed => __AdmSettingsDrawRow($moduleId, $option), $options);
}

function __AdmSettingsDrawRow(string $moduleId, mixed $option): void
{
    echo SettingRows::renderRow($moduleId, $option);
}

function __AdmSettingsSaveOptions(string $moduleId, array $options): void
{
    array_map(static fn (mixed $option): mixed => __AdmSettingsSaveOption($moduleId, $option), $options);
}

function __AdmSettingsSaveOption(string $moduleId, mixed $option): void
{
    SettingRows::saveOption($moduleId, $option);
}
