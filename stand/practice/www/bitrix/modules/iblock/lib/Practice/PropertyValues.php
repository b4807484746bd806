<?php

namespace Bitrix\Iblock\Practice;

use Bitrix\Main\Application;
use Practice\Gaps;
use Practice\Rows;

/** The values of elements' properties. They are all in b_iblock_element_property, whatever the iblock's VERSION. */
final class PropertyValues
{
    private const TABLE = 'b_iblock_element_property';

    /** An iblock of version 2 has these two tables, which a footprint must show. */
    public static function createSeparateTables(int $iblockId): void
    {
        foreach (['s', 'm'] as $kind) {
            Application::getConnection()->query("CREATE TABLE b_iblock_element_prop_$kind$iblockId (UNUSED int)");
        }
    }

    public static function dropSeparateTables(int $iblockId): void
    {
        $tables = "b_iblock_element_prop_s$iblockId, b_iblock_element_prop_m$iblockId";
        Application::getConnection()->query("DROP TABLE IF EXISTS $tables");
    }

    /** @param int|string $key the property's id or code */
    public static function findProperty(mixed $iblockId, int|string $key): array|false
    {
        return \CIBlockProperty::GetList(
            [],
            ['IBLOCK_ID' => $iblockId, is_numeric($key) ? 'ID' : '=CODE' => $key],
        )->Fetch();
    }

    /** @return list<array> */
    public static function getValues(mixed $elementId, array $property): array
    {
        $owner = ['IBLOCK_ELEMENT_ID' => $elementId, 'IBLOCK_PROPERTY_ID' => $property['ID']];
        return Rows::selectRows(self::TABLE, $owner, ['ID' => 'ASC'])->fetchAll();
    }

    /** A value is a scalar, `['VALUE' => …, 'DESCRIPTION' => …]` or a file; a multiple property takes a list. */
    public static function setValues(mixed $elementId, array $property, mixed $values): void
    {
        $owner = ['IBLOCK_ELEMENT_ID' => $elementId, 'IBLOCK_PROPERTY_ID' => $property['ID']];
        self::deleteValues($owner);
        $isSingle = !is_array($values) || array_key_exists('VALUE', $values) || isset($values['tmp_name']);
        foreach ($isSingle ? [$values] : $values as $entry) {
            $entry = is_array($entry) && array_key_exists('VALUE', $entry) ? $entry : ['VALUE' => $entry];
            $value = match (true) {
                !is_array($entry['VALUE']) => (string) $entry['VALUE'],
                $property['PROPERTY_TYPE'] === 'F' => (string) \CFile::SaveFile($entry['VALUE'], 'iblock'),
                $property['USER_TYPE'] === 'HTML' => serialize($entry['VALUE']),
                default => Gaps::stop('an array as a value of the property {name}', name: $property['CODE']),
            };
            $row = ['VALUE' => $value, 'DESCRIPTION' => $entry['DESCRIPTION'] ?? null];
            $value === '' || Rows::insertRow(self::TABLE, $owner + $row);
        }
    }

    /** Also deletes the files that the values refer to. */
    public static function deleteValues(array $filter): void
    {
        foreach (Rows::selectRows(self::TABLE, $filter) as $row) {
            $isFile = Rows::selectRows(
                'b_iblock_property',
                ['ID' => $row['IBLOCK_PROPERTY_ID'], 'PROPERTY_TYPE' => 'F'],
            )->fetch();
            $isFile && \CFile::Delete($row['VALUE']);
        }
        Rows::deleteRows(self::TABLE, $filter);
    }
}
