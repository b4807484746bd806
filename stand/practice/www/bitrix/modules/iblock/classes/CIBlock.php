<?php

use Bitrix\Iblock\Practice\Pictures;
use Bitrix\Iblock\Practice\PropertyValues;
use Bitrix\Main\Data\TaggedCache;
use Practice\Callbacks;
use Practice\LastError;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** Rights are stored but not enforced: the stand runs with NOT_CHECK_PERMISSIONS. */
class CIBlock
{
    use LastError;
    use Partial;

    private const SITE_SUBQUERY = 'SELECT IBLOCK_ID FROM b_iblock_site WHERE SITE_ID IN (?@)';
    private const RELATED_KEYS = ['SITE_ID', 'GROUP_ID', 'FIELDS'];

    public static function GetList(
        mixed $arOrder = ['SORT' => 'ASC'],
        mixed $arFilter = [],
        mixed $count = false,
    ): CDBResult {
        $countElements = static fn (array $row): array =>
            $count ? ['ELEMENT_CNT' => (string) CIBlockElement::GetList([], ['IBLOCK_ID' => $row['ID']], [])] : [];
        $expandRow = static fn (array $row): array => $row + ['EXTERNAL_ID' => $row['XML_ID']] + $countElements($row);
        return new CDBResult(array_map($expandRow, self::getLegacyTable()->findRows($arFilter, $arOrder)));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList([], ['ID' => (int) $id]);
    }

    public static function GetArrayByID(mixed $id, string $field = ''): mixed
    {
        $iblock = self::GetByID($id)->Fetch();
        return $iblock && $field !== ''
            ? $iblock[$field] ?? Gaps::stop('the field {name} of an iblock', name: $field)
            : $iblock;
    }

    public function Add(array $arFields): int|false
    {
        $arFields += ['NAME' => '', 'IBLOCK_TYPE_ID' => '', 'LID' => []];
        if ($this->isVetoed('iblock', 'OnBeforeIBlockAdd', $arFields) || $this->isInvalid($arFields)) {
            return false;
        }
        $arFields['ID'] = self::getLegacyTable()->add(self::toRow($arFields));
        ($arFields['VERSION'] ?? 1) == 2 && PropertyValues::createSeparateTables($arFields['ID']);
        self::saveRelatedRows($arFields['ID'], $arFields);
        Callbacks::fireEvent('iblock', 'OnAfterIBlockAdd', [&$arFields]);
        return $arFields['ID'];
    }

    public function Update(mixed $id, array $arFields): bool
    {
        $arFields = ['ID' => $id] + array_diff_key($arFields, ['VERSION' => true]);
        if ($this->isVetoed('iblock', 'OnBeforeIBlockUpdate', $arFields) || $this->isInvalid($arFields)) {
            return false;
        }
        self::getLegacyTable()->update($id, self::toRow($arFields));
        self::saveRelatedRows((int) $id, $arFields);
        return Callbacks::fireEvent('iblock', 'OnAfterIBlockUpdate', [&$arFields]);
    }

    /** Also deletes the iblock's elements, sections, properties and files. */
    public static function Delete(mixed $id): bool
    {
        $id = (int) $id;
        if (!Callbacks::fireEvent('iblock', 'OnBeforeIBlockDelete', [$id])) {
            return false;
        }
        Callbacks::fireEvent('iblock', 'OnIBlockDelete', [$id]);
        foreach (['element', 'section', 'property'] as $part) {
            $rows = Rows::selectRows("b_iblock_$part", ['IBLOCK_ID' => $id])->fetchAll();
            array_map("CIBlock$part::Delete", array_column($rows, 'ID'));
        }
        (new CUserTypeEntity())->DropEntity("IBLOCK_{$id}_SECTION");
        PropertyValues::dropSeparateTables($id);
        CFile::Delete(self::getLegacyTable()->findRow($id)['PICTURE'] ?? 0);
        foreach (['b_iblock_site', 'b_iblock_group', 'b_iblock_fields'] as $table) {
            Rows::deleteRows($table, ['IBLOCK_ID' => $id]);
        }
        Rows::deleteRows('b_iblock', ['ID' => $id]);
        return true;
    }

    public static function GetSite(mixed $id): CDBResult
    {
        $expandRow = static fn (array $link): array => $link + CSite::GetArrayByID($link['SITE_ID']);
        return new CDBResult(array_map(
            $expandRow,
            Rows::selectRows('b_iblock_site', ['IBLOCK_ID' => $id])->fetchAll(),
        ));
    }

    /** @param array<int, string> $letters by group */
    public static function SetPermission(mixed $id, array $letters): void
    {
        Rows::deleteRows('b_iblock_group', ['IBLOCK_ID' => $id]);
        foreach ($letters as $group => $letter) {
            Rows::insertRow('b_iblock_group', ['IBLOCK_ID' => $id, 'GROUP_ID' => $group, 'PERMISSION' => $letter]);
        }
    }

    public static function GetGroupPermissions(mixed $id): array
    {
        return array_column(
            Rows::selectRows('b_iblock_group', ['IBLOCK_ID' => $id])->fetchAll(),
            'PERMISSION',
            'GROUP_ID',
        );
    }

    /** @param array<string, array{IS_REQUIRED?: string, DEFAULT_VALUE?: mixed}> $fields */
    public static function SetFields(mixed $id, array $fields): void
    {
        foreach ($fields as $name => $field) {
            $default = $field['DEFAULT_VALUE'] ?? '';
            Rows::insertRow('b_iblock_fields', [
                'IBLOCK_ID' => $id, 'FIELD_ID' => $name, 'IS_REQUIRED' => $field['IS_REQUIRED'] ?? 'N',
                'DEFAULT_VALUE' => is_array($default) ? serialize($default) : $default,
            ], 'REPLACE');
        }
    }

    public static function GetProperties(mixed $id, mixed $arOrder = [], array $arFilter = []): CDBResult
    {
        return CIBlockProperty::GetList($arOrder, ['IBLOCK_ID' => (int) $id] + $arFilter);
    }

    public static function clearIblockTagCache(mixed $id): void
    {
        (new TaggedCache())->clearByTag("iblock_id_$id");
    }

    private function isInvalid(array $fields): bool
    {
        $sites = self::extractSiteIds($fields);
        $code = $fields['API_CODE'] ?? '';
        return $this->recordErrors([
            'The iblock needs a name.' => array_key_exists('NAME', $fields) && !$fields['NAME'],
            'The iblock needs a type that exists.' =>
                isset($fields['IBLOCK_TYPE_ID']) && !CIBlockType::GetByID($fields['IBLOCK_TYPE_ID'])->Fetch(),
            'The iblock needs sites that exist.' =>
                $sites === [] || in_array(false, array_map(CSite::GetArrayByID(...), $sites ?? []), true),
            'API_CODE is unique, and takes Latin letters and digits, a letter first.' => $code
                && (!preg_match('/^[a-z][a-z0-9]*$/iD', $code)
                    || self::getLegacyTable()->findRows(['=API_CODE' => $code, '!ID' => $fields['ID'] ?? null])),
        ]);
    }

    private static function extractSiteIds(array $fields): ?array
    {
        $sites = $fields['SITE_ID'] ?? $fields['LID'] ?? null;
        return $sites === null ? null : array_unique((array) $sites);
    }

    private static function toRow(array $fields): array
    {
        $site = array_filter(['LID' => current(self::extractSiteIds($fields) ?? [])]);
        return $site + Pictures::savePictures(array_diff_key($fields, array_flip(self::RELATED_KEYS)));
    }

    private static function saveRelatedRows(int $id, array $fields): void
    {
        self::extractSiteIds($fields) && Rows::deleteRows('b_iblock_site', ['IBLOCK_ID' => $id]);
        foreach (self::extractSiteIds($fields) ?? [] as $site) {
            Rows::insertRow('b_iblock_site', ['IBLOCK_ID' => $id, 'SITE_ID' => $site]);
        }
        is_array($fields['GROUP_ID'] ?? null) && self::SetPermission($id, $fields['GROUP_ID']);
        self::SetFields($id, $fields['FIELDS'] ?? []);
    }

    private static function getLegacyTable(): LegacyTable
    {
        $synonyms = ['TYPE' => 'IBLOCK_TYPE_ID', 'IBLOCK_TYPE' => 'IBLOCK_TYPE_ID', 'EXTERNAL_ID' => 'XML_ID'];
        $sites = ['SITE_ID' => self::SITE_SUBQUERY, 'LID' => self::SITE_SUBQUERY];
        return new LegacyTable('b_iblock', $synonyms, $sites, ['CHECK_PERMISSIONS', 'MIN_PERMISSION']);
    }
}
