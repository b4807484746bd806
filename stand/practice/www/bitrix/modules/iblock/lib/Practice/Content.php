<?php

namespace Bitrix\Iblock\Practice;

use Practice\Gaps;
use Practice\LegacyTable;

/** Shared by sections and elements: table filters, and validation of a new row. */
final class Content
{
    /** @param 'section'|'element' $kind */
    public static function getLegacyTable(string $kind, array $subqueries = []): LegacyTable
    {
        $inIblock = "SELECT C.ID FROM b_iblock_$kind C JOIN b_iblock B ON B.ID = C.IBLOCK_ID WHERE";
        $subqueries += [
            'IBLOCK_CODE' => "$inIblock B.CODE IN (?@)",
            'IBLOCK_TYPE' => "$inIblock B.IBLOCK_TYPE_ID IN (?@)",
        ];
        $synonyms = [
            'SECTION_ID' => 'IBLOCK_SECTION_ID', 'EXTERNAL_ID' => 'XML_ID', 'DATE_ACTIVE_FROM' => 'ACTIVE_FROM',
            'DATE_ACTIVE_TO' => 'ACTIVE_TO',
        ];
        return new LegacyTable("b_iblock_$kind", $synonyms, $subqueries, ['CHECK_PERMISSIONS', 'PROPERTY_VALUES']);
    }

    /** Section 0 is the root, where a row has no section. */
    public static function normalizeFilter(mixed $filter): array
    {
        $isRoot = in_array($filter['SECTION_ID'] ?? null, [0, '0'], true);
        return ($isRoot ? ['SECTION_ID' => false] : []) + ($filter ?: []);
    }

    /** @return array<string, bool> whether each error applies, by its message */
    public static function validateFields(array $fields): array
    {
        $parent = self::getLegacyTable('section')->findRow($fields['IBLOCK_SECTION_ID'] ?? null);
        return [
            'A name is required.' => (string) ($fields['NAME'] ?? '') === '',
            'The iblock does not exist.' => !\CIBlock::GetArrayByID($fields['IBLOCK_ID'] ?? 0),
            'The section is not in this iblock.' =>
                !empty($fields['IBLOCK_SECTION_ID']) && ($parent['IBLOCK_ID'] ?? 0) != ($fields['IBLOCK_ID'] ?? null),
        ];
    }

    /** Returns the fields in `$select`, or all fields if it is empty. */
    public static function selectFields(array $row, array $select): array
    {
        $row += ['EXTERNAL_ID' => $row['XML_ID']];
        $selectedFields = $select === [] || in_array('*', $select, true) ? $row : [];
        foreach (array_diff(array_map('strtoupper', $select), ['*']) as $name) {
            $column = preg_replace('/^DATE_(?=ACTIVE)/', '', $name);
            $selectedFields[$name] = array_key_exists($column, $row)
                ? $row[$column]
                : Gaps::stop('the field {name} in GetList', name: $name);
        }
        return $selectedFields;
    }
}
