<?php

namespace Practice\Admin;

use Bitrix\Main\Config\Option;
use Practice\Gaps;

/** A row of a settings page: a heading, `['note' => …]`, or `[name, label, default, [type, …], disabled]`. */
final class SettingRows
{
    public static function renderRow(string $moduleId, mixed $option): string
    {
        if (!is_array($option) || isset($option['note'])) {
            return Controls::renderRow(is_array($option) ? BeginNote() . $option['note'] . EndNote() : $option);
        }
        [$name, $label, $default, $control] = $option + ['', '', '', ['text']];
        $name = (string) $name;
        $value = $name === '' ? $default : Option::get($moduleId, $name, $default);
        $attributes = ($option[4] ?? '') === 'Y' ? 'disabled' : '';
        return Controls::renderRow($label, match ($control[0]) {
            'text', 'password' => Controls::renderInput($control[0], $name, $value, $attributes),
            'checkbox' => Controls::renderInput(
                'checkbox',
                $name,
                'Y',
                ($value === 'Y' ? 'checked ' : '') . $attributes,
            ),
            'textarea' => Controls::renderTextarea($name, $value, $attributes),
            'selectbox' => Controls::renderSelect($name, (array) $control[1], $value, $attributes),
            'multiselectbox' => Controls::renderSelect(
                "{$name}[]",
                (array) $control[1],
                explode(',', "$value"),
                "multiple $attributes",
            ),
            'statictext' => htmlspecialcharsbx($value),
            'statichtml' => (string) $value,
            default => Gaps::stop('the control {name} of __AdmSettingsDrawRow', name: $control[0]),
        });
    }

    /** A browser submits nothing for an unchecked checkbox, or a multiple select with no selection. */
    public static function saveOption(string $moduleId, mixed $option): void
    {
        $type = is_array($option) && !isset($option['note']) ? $option[3][0] ?? 'text' : 'statictext';
        if (str_starts_with($type, 'static') || ($option[4] ?? '') === 'Y') {
            return;
        }
        $submitted = $_REQUEST[$option[0]] ?? null;
        $value = match ($type) {
            'checkbox' => $submitted === 'Y' ? 'Y' : 'N',
            'multiselectbox' => implode(',', (array) $submitted),
            default => $submitted,
        };
        $value === null || Option::set($moduleId, $option[0], $value);
    }
}
