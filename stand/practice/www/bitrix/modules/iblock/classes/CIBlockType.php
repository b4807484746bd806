<?php

use Practice\LastError;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

class CIBlockType
{
    use LastError;
    use Partial;

    public static function GetList(mixed $arOrder = ['SORT' => 'ASC'], mixed $arFilter = []): CDBResult
    {
        return new CDBResult(self::getLegacyTable()->findRows($arFilter, $arOrder));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList([], ['=ID' => $id ?: false]);
    }

    /** Returns the type in the given language or, with `$findAny`, in any language. */
    public static function GetByIDLang(mixed $id, mixed $language, mixed $findAny = true): array|false
    {
        $all = array_column(Rows::selectRows('b_iblock_type_lang', ['IBLOCK_TYPE_ID' => $id])->fetchAll(), null, 'LID');
        $names = $all[$language] ?? ($findAny ? current($all) : false);
        return $names ? (new CDBResult([$names + self::getLegacyTable()->findRow($id)]))->GetNext() : false;
    }

    public function Add(array $arFields): string|false
    {
        $id = (string) ($arFields['ID'] ?? '');
        $problems = [
            'The id of a type takes Latin letters, digits and _.' => !preg_match('/^\w{1,50}$/D', $id),
            "The type $id already exists." => self::getLegacyTable()->findRow($id),
            'The type needs its names under LANG.' => empty($arFields['LANG']) || !is_array($arFields['LANG']),
        ];
        if ($this->recordErrors($problems)) {
            return false;
        }
        self::getLegacyTable()->add($arFields);
        $this->Update($id, $arFields);
        return $id;
    }

    public function Update(mixed $id, array $arFields): bool
    {
        self::getLegacyTable()->update($id, $arFields);
        isset($arFields['LANG']) && Rows::deleteRows('b_iblock_type_lang', ['IBLOCK_TYPE_ID' => $id]);
        foreach ($arFields['LANG'] ?? [] as $language => $names) {
            $row = ['IBLOCK_TYPE_ID' => $id, 'LID' => $language] + (array) $names;
            (new LegacyTable('b_iblock_type_lang', isComplete: true))->add($row);
        }
        return true;
    }

    /** Also deletes the iblocks of this type. */
    public static function Delete(mixed $id): bool
    {
        foreach (Rows::selectRows('b_iblock', ['IBLOCK_TYPE_ID' => (string) $id]) as $iblock) {
            if (!CIBlock::Delete($iblock['ID'])) {
                return false;
            }
        }
        Rows::deleteRows('b_iblock_type_lang', ['IBLOCK_TYPE_ID' => (string) $id]);
        Rows::deleteRows('b_iblock_type', ['ID' => (string) $id]);
        return true;
    }

    private static function getLegacyTable(): LegacyTable
    {
        return new LegacyTable('b_iblock_type', isComplete: true);
    }
}
