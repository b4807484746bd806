<?php

use Bitrix\Iblock\Practice\PropertyValues;
use Practice\Callbacks;
use Practice\LastError;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

class CIBlockProperty
{
    use LastError;
    use Partial;

    private const SMART_FILTER_FIELDS = [
        'SMART_FILTER',
        'DISPLAY_TYPE',
        'DISPLAY_EXPANDED',
        'FILTER_HINT',
        'SECTION_PROPERTY',
    ];
    private const IBLOCK_SUBQUERY = 'SELECT P.ID FROM b_iblock_property P JOIN b_iblock B ON B.ID = P.IBLOCK_ID WHERE ';

    public static function GetList(mixed $arOrder = [], mixed $arFilter = []): CDBResult
    {
        $unpack = static fn (array $row): array =>
            ['USER_TYPE_SETTINGS' => unserialize((string) $row['USER_TYPE_SETTINGS']) ?: null] + $row;
        return new CDBResult(array_map($unpack, self::getLegacyTable()->findRows($arFilter, $arOrder)));
    }

    public static function GetByID(mixed $id, mixed $iblockId = false): CDBResult
    {
        return self::GetList([], [is_numeric($id) ? 'ID' : '=CODE' => $id ?: false, 'IBLOCK_ID' => $iblockId ?: null]);
    }

    public static function GetPropertyEnum(
        mixed $id,
        mixed $arOrder = ['SORT' => 'asc'],
        array $arFilter = [],
    ): CDBResult {
        return CIBlockPropertyEnum::GetList($arOrder, [is_numeric($id) ? 'PROPERTY_ID' : 'CODE' => $id] + $arFilter);
    }

    public function Add(array $arFields): int|false
    {
        $arFields += ['NAME' => '', 'IBLOCK_ID' => 0];
        if ($this->isVetoed('iblock', 'OnBeforeIBlockPropertyAdd', $arFields) || $this->isInvalid($arFields)) {
            return false;
        }
        $version = ['VERSION' => CIBlock::GetArrayByID($arFields['IBLOCK_ID'], 'VERSION')];
        $arFields['ID'] = self::getLegacyTable()->add($version + self::toRow($arFields));
        foreach ($arFields['VALUES'] ?? [] as $value) {
            CIBlockPropertyEnum::Add(
                ['PROPERTY_ID' => $arFields['ID']] + (is_array($value) ? $value : ['VALUE' => $value]),
            );
        }
        self::saveFeatures($arFields);
        Callbacks::fireEvent('iblock', 'OnAfterIBlockPropertyAdd', [&$arFields]);
        return $arFields['ID'];
    }

    public function Update(mixed $id, array $arFields): bool
    {
        isset($arFields['VALUES']) && Gaps::stop('VALUES in CIBlockProperty::Update');
        $arFields = ['ID' => $id] + $arFields + ['IBLOCK_ID' => self::getLegacyTable()->findRow($id)['IBLOCK_ID'] ?? 0];
        if ($this->isVetoed('iblock', 'OnBeforeIBlockPropertyUpdate', $arFields) || $this->isInvalid($arFields)) {
            return false;
        }
        self::getLegacyTable()->update($id, self::toRow($arFields));
        self::saveFeatures($arFields);
        return Callbacks::fireEvent('iblock', 'OnAfterIBlockPropertyUpdate', [&$arFields]);
    }

    public static function Delete(mixed $id): bool
    {
        if (!Callbacks::fireEvent('iblock', 'OnBeforeIBlockPropertyDelete', [$id])) {
            return false;
        }
        PropertyValues::deleteValues(['IBLOCK_PROPERTY_ID' => (int) $id]);
        foreach (['b_iblock_property_enum', 'b_iblock_property_feature', 'b_iblock_section_property'] as $table) {
            Rows::deleteRows($table, ['PROPERTY_ID' => (int) $id]);
        }
        Rows::deleteRows('b_iblock_property', ['ID' => (int) $id]);
        return true;
    }

    private function isInvalid(array $fields): bool
    {
        $code = (string) ($fields['CODE'] ?? '');
        $duplicateFilter = [
            'IBLOCK_ID' => (int) $fields['IBLOCK_ID'],
            '=CODE' => $code,
            '!ID' => $fields['ID'] ?? null,
        ];
        return $this->recordErrors([
            'The property needs a name.' => array_key_exists('NAME', $fields) && !$fields['NAME'],
            'The property needs an iblock that exists.' => !CIBlock::GetArrayByID($fields['IBLOCK_ID']),
            'The code takes Latin letters, digits and _, and no digit first.' => !preg_match('/^(?!\d)\w*$/D', $code),
            "The iblock already has a property $code." => $code !== ''
                && self::getLegacyTable()->findRows($duplicateFilter),
            'The default is not a scalar.' => empty($fields['USER_TYPE']) && is_array($fields['DEFAULT_VALUE'] ?? ''),
        ]);
    }

    /** Saves where the property is displayed, such as in lists or in the smart filter. */
    private static function saveFeatures(array $fields): void
    {
        $owner = ['PROPERTY_ID' => $fields['ID']];
        foreach ($fields['FEATURES'] ?? [] as $feature) {
            Rows::insertRow('b_iblock_property_feature', $owner + $feature, 'REPLACE');
        }
        $inFilter = array_intersect_key($fields, array_flip(self::SMART_FILTER_FIELDS));
        $inFilter && Rows::insertRow('b_iblock_section_property', $owner + $inFilter, 'REPLACE');
    }

    /** A type may come with its user type, as in S:HTML. */
    private static function toRow(array $fields): array
    {
        if (str_contains($fields['PROPERTY_TYPE'] ?? '', ':')) {
            [$fields['PROPERTY_TYPE'], $fields['USER_TYPE']] = explode(':', $fields['PROPERTY_TYPE']);
        }
        $packed = array_intersect_key($fields, ['USER_TYPE_SETTINGS' => true, 'DEFAULT_VALUE' => true]);
        $columnValues = array_diff_key($fields, array_flip(['VALUES', 'FEATURES', ...self::SMART_FILTER_FIELDS]));
        return array_map('serialize', array_filter($packed, 'is_array')) + $columnValues;
    }

    private static function getLegacyTable(): LegacyTable
    {
        $subqueries = [
            'IBLOCK_CODE' => self::IBLOCK_SUBQUERY . 'B.CODE IN (?@)',
            'IBLOCK_TYPE' => self::IBLOCK_SUBQUERY . 'B.IBLOCK_TYPE_ID IN (?@)',
        ];
        return new LegacyTable('b_iblock_property', ['EXTERNAL_ID' => 'XML_ID'], $subqueries, ['CHECK_PERMISSIONS']);
    }
}
