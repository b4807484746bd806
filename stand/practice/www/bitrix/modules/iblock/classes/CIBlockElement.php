<?php

use Bitrix\Iblock\Practice\Content;
use Bitrix\Iblock\Practice\Pictures;
use Bitrix\Iblock\Practice\PropertyValues;
use Practice\Callbacks;
use Practice\LastError;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** An element belongs to at most one section. */
class CIBlockElement
{
    use LastError;
    use Partial;

    private const VALUE_SUBQUERY = 'SELECT IBLOCK_ELEMENT_ID FROM b_iblock_element_property V JOIN b_iblock_property P'
        . " ON P.ID = V.IBLOCK_PROPERTY_ID WHERE '%s' IN (P.CODE, CONCAT(P.ID)) AND VALUE IN (?@)";

    /** If `$arGroupBy` is an empty array, returns the element count. */
    public static function GetList(
        mixed $arOrder = ['SORT' => 'ASC'],
        mixed $arFilter = [],
        mixed $arGroupBy = false,
        mixed $arNavStartParams = false,
        mixed $arSelectFields = [],
    ): CDBResult|int {
        $arGroupBy && Gaps::stop('grouping in CIBlockElement::GetList');
        array_diff_key($arNavStartParams ?: [], ['nTopCount' => true])
            && Gaps::stop('pages in CIBlockElement::GetList');
        $arSelectFields = array_map('strtoupper', $arSelectFields ?: []);
        $subqueries = [];
        foreach (preg_grep('/^[!=]*PROPERTY_\w+$/D', array_keys($arFilter ?: [])) as $key) {
            $isPlain = $arFilter[$key] !== false && !str_ends_with($key, '_VALUE');
            $name = ltrim(strtoupper($key), '!=');
            $isPlain && $subqueries[$name] = sprintf(self::VALUE_SUBQUERY, substr($name, strlen('PROPERTY_')));
        }
        $rows = Content::getLegacyTable('element', $subqueries)->findRows(
            Content::normalizeFilter($arFilter),
            $arOrder,
            (int) ($arNavStartParams['nTopCount'] ?? 0),
        );
        $properties = preg_grep('/^PROPERTY_\w+$/D', $arSelectFields);
        $selected = static fn (array $row): array => array_merge(
            Content::selectFields($row, $arSelectFields ? ['ID', ...array_diff($arSelectFields, $properties)] : []),
            ...array_map(static fn (string $name): array => self::selectProperty($row, $name), $properties),
        );
        return $arGroupBy === [] ? count($rows) : new CIBlockResult(array_map($selected, $rows));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList([], ['ID' => (int) $id]);
    }

    public function Add(array $arFields): int|false
    {
        if (
            $this->isVetoed('iblock', 'OnBeforeIBlockElementAdd', $arFields)
            || $this->recordErrors(self::validateFields($arFields))
        ) {
            return false;
        }
        self::reportUnappliedFieldSettings($arFields);
        $arFields['ID'] = Content::getLegacyTable('element')->add(Pictures::savePictures($arFields));
        empty($arFields['XML_ID'])
            && Content::getLegacyTable('element')->update($arFields['ID'], ['XML_ID' => $arFields['ID']]);
        self::SetPropertyValuesEx($arFields['ID'], $arFields['IBLOCK_ID'], $arFields['PROPERTY_VALUES'] ?? []);
        $arFields['RESULT'] = $arFields['ID'];
        Callbacks::fireEvent('iblock', 'OnAfterIBlockElementAdd', [&$arFields]);
        return $arFields['ID'];
    }

    /** PROPERTY_VALUES replaces the values of every property except file properties. */
    public function Update(mixed $id, array $arFields): bool
    {
        $old = Content::getLegacyTable('element')->findRow((int) $id) ?? ['IBLOCK_ID' => 0];
        $arFields = ['ID' => $id, 'IBLOCK_ID' => $old['IBLOCK_ID']] + $arFields;
        if (
            $this->isVetoed('iblock', 'OnBeforeIBlockElementUpdate', $arFields)
            || $this->recordErrors(Content::validateFields($arFields + $old))
        ) {
            return false;
        }
        Content::getLegacyTable('element')->update($id, Pictures::savePictures($arFields, $old));
        if (isset($arFields['PROPERTY_VALUES'])) {
            $replaced = ['IBLOCK_ID' => $old['IBLOCK_ID'], '!PROPERTY_TYPE' => 'F'];
            foreach (Rows::selectRows('b_iblock_property', $replaced) as $propertyRow) {
                PropertyValues::setValues($id, $propertyRow, []);
            }
            self::SetPropertyValuesEx($id, $old['IBLOCK_ID'], $arFields['PROPERTY_VALUES']);
        }
        $arFields['RESULT'] = true;
        return Callbacks::fireEvent('iblock', 'OnAfterIBlockElementUpdate', [&$arFields]);
    }

    public static function Delete(mixed $id): bool
    {
        $element = Content::getLegacyTable('element')->findRow((int) $id);
        if (!$element || !Callbacks::fireEvent('iblock', 'OnBeforeIBlockElementDelete', [$id])) {
            return !$element;
        }
        PropertyValues::deleteValues(['IBLOCK_ELEMENT_ID' => $id]);
        Pictures::deletePictures($element);
        Rows::deleteRows('b_iblock_element', ['ID' => $id]);
        return Callbacks::fireEvent('iblock', 'OnAfterIBlockElementDelete', [$element]);
    }

    /** Changes only the properties that it names. */
    public static function SetPropertyValuesEx(mixed $id, mixed $iblockId, array $values): void
    {
        $iblockId = $iblockId ?: Content::getLegacyTable('element')->findRow((int) $id)['IBLOCK_ID'] ?? 0;
        foreach ($values as $key => $value) {
            ($property = PropertyValues::findProperty($iblockId, $key))
                && PropertyValues::setValues($id, $property, $value);
        }
    }

    /** A row for each value of each property, and one for a property with none. */
    public static function GetProperty(mixed $iblockId, mixed $id, mixed $by = [], mixed ...$more): CDBResult
    {
        // The order is an array, or a name and a direction.
        $order = LegacyTable::normalizeOrder($by, is_array($by) ? '' : array_shift($more));
        $properties = CIBlock::GetProperties($iblockId, $order, $more[0] ?? []);
        $rows = [];
        while ($property = $properties->Fetch()) {
            $property['USER_TYPE']
                && Gaps::stop('the value of a property of the type {type}', type: $property['USER_TYPE']);
            foreach (PropertyValues::getValues($id, $property) ?: [[]] as $value) {
                $choice = $property['PROPERTY_TYPE'] === 'L' ? CIBlockPropertyEnum::GetByID($value['VALUE'] ?? 0) : [];
                $rows[] = $property + [
                    'PROPERTY_VALUE_ID' => $value['ID'] ?? null, 'VALUE' => $value['VALUE'] ?? null,
                    'DESCRIPTION' => $value['DESCRIPTION'] ?? null, 'VALUE_ENUM' => $choice['VALUE'] ?? null,
                    'VALUE_XML_ID' => $choice['XML_ID'] ?? null,
                ];
            }
        }
        return new CDBResult($rows);
    }

    /** A real kernel may refuse an element that lacks a required field, or fill the field in. */
    private static function reportUnappliedFieldSettings(array $fields): void
    {
        $required = Rows::selectRows('b_iblock_fields', ['IBLOCK_ID' => $fields['IBLOCK_ID'], 'IS_REQUIRED' => 'Y']);
        foreach (array_column($required->fetchAll(), 'FIELD_ID') as $name) {
            // The other settings are those of sections, of the log, or of fields that always have a value.
            $isElementField = !preg_match('/^(SECTION_|LOG_|XML_IMPORT_|ACTIVE$|SORT$)|_TYPE/', $name);
            if ($isElementField && empty($fields[$name]) && empty($fields["{$name}_ID"])) {
                Gaps::note("an iblock's setting that requires the field {name}", name: $name);
            }
        }
    }

    private static function validateFields(array $fields): array
    {
        $problems = Content::validateFields($fields);
        $values = $fields['PROPERTY_VALUES'] ?? [];
        $required = ['IBLOCK_ID' => $fields['IBLOCK_ID'] ?? 0, 'IS_REQUIRED' => 'Y'];
        foreach (Rows::selectRows('b_iblock_property', $required) as $propertyRow) {
            $value = $values[$propertyRow['ID']] ?? $values[(string) $propertyRow['CODE']] ?? '';
            $problems["The property $propertyRow[NAME] is required."] = in_array($value, ['', [], false], true);
        }
        return $problems;
    }

    private static function selectProperty(array $element, string $name): array
    {
        $property = PropertyValues::findProperty($element['IBLOCK_ID'], substr($name, strlen('PROPERTY_')));
        if (!$property || $property['MULTIPLE'] === 'Y' || $property['USER_TYPE']) {
            Gaps::stop(
                '{name} in the select of CIBlockElement::GetList, which takes single properties of basic types',
                name: $name,
            );
        }
        $row = PropertyValues::getValues($element['ID'], $property)[0] ?? ['ID' => null, 'VALUE' => null];
        $choice = $property['PROPERTY_TYPE'] === 'L'
            ? [
                "{$name}_VALUE" => CIBlockPropertyEnum::GetByID($row['VALUE'])['VALUE'] ?? null,
                "{$name}_ENUM_ID" => $row['VALUE'],
            ]
            : [];
        return $choice + ["{$name}_VALUE" => $row['VALUE'], "{$name}_VALUE_ID" => $row['ID']];
    }
}
