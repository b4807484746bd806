<?php

use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** The choices of a property of the list type. */
class CIBlockPropertyEnum
{
    use Partial;

    private const PROPERTY_SUBQUERY =
        'SELECT E.ID FROM b_iblock_property_enum E JOIN b_iblock_property P ON P.ID = E.PROPERTY_ID WHERE ';

    public static function GetList(mixed $arOrder = ['SORT' => 'ASC'], array $arFilter = []): CDBResult
    {
        // PROPERTY_ID also takes a code.
        if (is_string($arFilter['PROPERTY_ID'] ?? null) && !is_numeric($arFilter['PROPERTY_ID'])) {
            $arFilter = ['CODE' => $arFilter['PROPERTY_ID'], 'PROPERTY_ID' => null] + $arFilter;
        }
        $expandRow = static function (array $row): array {
            $property = CIBlockProperty::GetByID($row['PROPERTY_ID'])->Fetch() ?: ['NAME' => null, 'CODE' => null];
            $names = ['PROPERTY_NAME' => $property['NAME'], 'PROPERTY_CODE' => $property['CODE']];
            return $row + $names + ['EXTERNAL_ID' => $row['XML_ID']];
        };
        return new CDBResult(array_map($expandRow, self::getLegacyTable()->findRows($arFilter, $arOrder)));
    }

    public static function GetByID(mixed $id): array|false
    {
        return self::getLegacyTable()->findRow((int) $id) ?? false;
    }

    public static function Add(array $arFields): int|false
    {
        $value = (string) ($arFields['VALUE'] ?? '');
        return $value === ''
            ? false
            : self::getLegacyTable()->add(array_filter($arFields, 'strlen') + ['XML_ID' => md5($value)]);
    }

    public static function Update(mixed $id, array $arFields): bool
    {
        self::getLegacyTable()->update($id, $arFields);
        return true;
    }

    public static function Delete(mixed $id): bool
    {
        Rows::deleteRows('b_iblock_property_enum', ['ID' => (int) $id]);
        return true;
    }

    private static function getLegacyTable(): LegacyTable
    {
        $subqueries = [
            'CODE' => self::PROPERTY_SUBQUERY . 'CODE IN (?@)',
            'IBLOCK_ID' => self::PROPERTY_SUBQUERY . 'IBLOCK_ID IN (?@)',
        ];
        return new LegacyTable('b_iblock_property_enum', ['EXTERNAL_ID' => 'XML_ID'], $subqueries, isComplete: true);
    }
}
