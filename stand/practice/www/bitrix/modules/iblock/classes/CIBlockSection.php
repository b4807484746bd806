<?php

use Bitrix\Iblock\Practice\Content;
use Bitrix\Iblock\Practice\Pictures;
use Practice\Callbacks;
use Practice\LastError;
use Practice\Gaps;
use Practice\Partial;
use Practice\Rows;

/** Sections have a parent and a depth. The nested-set margins are a gap. */
class CIBlockSection
{
    use LastError;
    use Partial;

    public static function GetList(
        mixed $arOrder = ['SORT' => 'ASC'],
        mixed $arFilter = [],
        mixed $bIncCnt = false,
        mixed $arSelect = [],
        mixed $arNavStartParams = false,
    ): CDBResult {
        ($bIncCnt || $arNavStartParams) && Gaps::stop('counts and pages in CIBlockSection::GetList');
        $selected = static fn (array $row): array => Content::selectFields($row, $arSelect ?: []);
        $rows = Content::getLegacyTable('section')->findRows(Content::normalizeFilter($arFilter), $arOrder);
        return new CDBResult(array_map($selected, $rows));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList([], ['ID' => (int) $id]);
    }

    public function Add(array $arFields): int|false
    {
        if (
            $this->isVetoed('iblock', 'OnBeforeIBlockSectionAdd', $arFields)
            || $this->recordErrors(Content::validateFields($arFields))
        ) {
            return false;
        }
        $sections = Content::getLegacyTable('section');
        $depth = ($sections->findRow($arFields['IBLOCK_SECTION_ID'] ?? null)['DEPTH_LEVEL'] ?? 0) + 1;
        $treePosition = [
            'DEPTH_LEVEL' => $depth,
            'IBLOCK_SECTION_ID' => $depth > 1 ? $arFields['IBLOCK_SECTION_ID'] : null,
        ];
        $userFields = array_intersect_key($arFields, array_flip(preg_grep('/^UF_/', array_keys($arFields))));
        $arFields['ID'] = $sections->add($treePosition + Pictures::savePictures(array_diff_key(
            $arFields,
            $userFields,
        )));
        $GLOBALS['USER_FIELD_MANAGER']->Update("IBLOCK_$arFields[IBLOCK_ID]_SECTION", $arFields['ID'], $userFields);
        Callbacks::fireEvent('iblock', 'OnAfterIBlockSectionAdd', [&$arFields]);
        return $arFields['ID'];
    }

    /** Also deletes the section's subsections and elements. */
    public static function Delete(mixed $id): bool
    {
        $section = Content::getLegacyTable('section')->findRow((int) $id);
        if (!$section || !Callbacks::fireEvent('iblock', 'OnBeforeIBlockSectionDelete', [$id])) {
            return !$section;
        }
        array_map(
            self::Delete(...),
            array_column(Content::getLegacyTable('section')->findRows(['SECTION_ID' => $id]), 'ID'),
        );
        array_map(
            CIBlockElement::Delete(...),
            array_column(Content::getLegacyTable('element')->findRows(['SECTION_ID' => $id]), 'ID'),
        );
        Pictures::deletePictures($section);
        $GLOBALS['USER_FIELD_MANAGER']->Delete("IBLOCK_$section[IBLOCK_ID]_SECTION", $id);
        Rows::deleteRows('b_iblock_section', ['ID' => $id]);
        return Callbacks::fireEvent('iblock', 'OnAfterIBlockSectionDelete', [$section]);
    }
}
