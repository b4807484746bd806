<?php

use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

class CUserFieldEnum
{
    use Partial;

    public static function GetList(mixed $aSort = [], mixed $aFilter = []): CDBResult
    {
        return new CDBResult(self::getLegacyTable()->findRows($aFilter, $aSort ?: ['SORT' => 'asc']));
    }

    /** A key such as n0 adds a value. An id changes one, or with DEL deletes it. */
    public function SetEnumValues(mixed $fieldId, array $values): bool
    {
        foreach ($values as $key => $value) {
            $isDeleted = ($value['DEL'] ?? '') === 'Y' || (string) ($value['VALUE'] ?? '') === '';
            $row = ['USER_FIELD_ID' => $fieldId] + array_filter($value) + ['VALUE' => '0'];
            if (str_starts_with($key, 'n')) {
                $isDeleted || self::getLegacyTable()->add($row + ['XML_ID' => md5($row['VALUE'])]);
            } elseif (self::getLegacyTable()->findRows(['ID' => (int) $key, 'USER_FIELD_ID' => (int) $fieldId])) {
                $isDeleted
                    ? Rows::deleteRows('b_user_field_enum', ['ID' => $key])
                    : self::getLegacyTable()->update($key, $row);
            }
        }
        return true;
    }

    private static function getLegacyTable(): LegacyTable
    {
        $ofName = 'SELECT E.ID FROM b_user_field_enum E JOIN b_user_field F ON F.ID = USER_FIELD_ID'
            . ' WHERE FIELD_NAME IN (?@)';
        return new LegacyTable('b_user_field_enum', subqueries: ['USER_FIELD_NAME' => $ofName], isComplete: true);
    }
}
