<?php

namespace Practice\Admin;

/** The HTML of form fields, with the names and values that a browser would send. */
final class Controls
{
    public static function renderInput(string $type, string $name, mixed $value, mixed $attributes = ''): string
    {
        return self::renderOpeningTag(
            'input',
            $name,
            rtrim("type=\"$type\" value=\"" . htmlspecialcharsbx($value) . "\" $attributes"),
        );
    }

    public static function renderTextarea(string $name, mixed $value, string $attributes = ''): string
    {
        return self::renderOpeningTag('textarea', $name, $attributes) . htmlspecialcharsbx($value) . '</textarea>';
    }

    /** @param array<string, string> $labels by value */
    public static function renderSelect(string $name, array $labels, mixed $selected, mixed $attributes = ''): string
    {
        $html = self::renderOpeningTag('select', $name, $attributes);
        foreach ($labels as $value => $label) {
            $selectedAttribute = in_array("$value", array_map('strval', (array) $selected), true) ? ' selected' : '';
            $html .= '<option value="' . htmlspecialcharsbx($value) . "\"$selectedAttribute>"
                . htmlspecialcharsbx($label)
                . '</option>';
        }
        return "$html</select>";
    }

    /** A label is HTML, as on a real portal. */
    public static function renderRow(mixed $label, ?string $control = null): string
    {
        return $control === null
            ? "<tr class=\"heading\"><td colspan=\"2\">$label</td></tr>"
            : "<tr><td>$label</td><td>$control</td></tr>";
    }

    /** @return array<string, string> */
    public static function getReferenceLabels(array $list): array
    {
        $list = array_change_key_case($list);
        return array_combine($list['reference_id'] ?? [], $list['reference'] ?? []);
    }

    private static function renderOpeningTag(string $tag, string $name, mixed $attributes): string
    {
        return "<$tag name=\"" . htmlspecialcharsbx($name) . '"' . rtrim(" $attributes") . '>';
    }
}
