<?php

use Practice\Partial;
use Practice\LegacyTable;

class CLanguage
{
    use Partial;

    public static function GetList(mixed $by = 'sort', mixed $order = 'asc', mixed $arFilter = []): CDBResult
    {
        $languages = new LegacyTable('b_language', ['ID' => 'LID'], isComplete: true);
        $rows = $languages->findRows($arFilter, LegacyTable::normalizeOrder($by, $order));
        $expandRow = static fn (array $row): array =>
            $row + ['ID' => $row['LID'], 'LANGUAGE_ID' => $row['LID']] + CSite::CULTURE;
        return new CDBResult(array_map($expandRow, $rows));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList(arFilter: ['=ID' => $id ?: false]);
    }
}
