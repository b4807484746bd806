<?php

use Practice\LastError;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

class CGroup
{
    use LastError;
    use Partial;

    public static function GetList(mixed $by = 'c_sort', mixed $order = 'asc', mixed $arFilter = []): CDBResult
    {
        $filter = array_diff_key($arFilter, ['ADMIN' => true]);
        isset($arFilter['ADMIN']) && $filter[] = [($arFilter['ADMIN'] === 'Y' ? 'ID' : '!ID') => 1];
        return new CDBResult(self::getLegacyTable()->findRows($filter, LegacyTable::normalizeOrder($by, $order)));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList(arFilter: ['ID' => (int) $id]);
    }

    public function Add(array $arFields): int|false
    {
        if ($this->recordErrors(['The group needs a name.' => empty($arFields['NAME'])])) {
            return false;
        }
        $id = self::getLegacyTable()->add($arFields);
        $this->Update($id, array_intersect_key($arFields, ['USER_ID' => true]));
        return $id;
    }

    public function Update(mixed $id, array $arFields): bool
    {
        self::getLegacyTable()->update($id, $arFields);
        isset($arFields['USER_ID']) && Rows::deleteRows('b_user_group', ['GROUP_ID' => $id]);
        foreach ($arFields['USER_ID'] ?? [] as $user) {
            Rows::insertRow(
                'b_user_group',
                ['GROUP_ID' => $id, 'USER_ID' => is_array($user) ? $user['USER_ID'] : $user],
            );
        }
        return true;
    }

    /** The built-in administrators and all-users groups cannot be deleted. */
    public static function Delete(mixed $id): bool
    {
        foreach ($id > 2 ? ['b_user_group', 'b_module_group', 'b_iblock_group', 'b_group'] : [] as $table) {
            Rows::deleteRows($table, [($table === 'b_group' ? 'ID' : 'GROUP_ID') => $id]);
        }
        return $id > 2;
    }

    private static function getLegacyTable(): LegacyTable
    {
        return new LegacyTable('b_group', ['SORT' => 'C_SORT'], ignoredKeys: ['USER_ID']);
    }
}
