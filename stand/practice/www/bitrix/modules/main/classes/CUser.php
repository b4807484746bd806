<?php

use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** Supports reading users and authenticating as one. Modifying a user is a gap, since no footprint would show it. */
class CUser
{
    use Partial;

    private ?array $row = null;

    public static function GetList(
        mixed $by = '',
        mixed $order = '',
        mixed $arFilter = [],
        mixed $arParams = [],
    ): CDBResult {
        array_diff_key($arParams, ['FIELDS' => true]) && Gaps::stop('the SELECT and NAV_PARAMS of CUser::GetList');
        $groups = ['GROUPS_ID' => 'SELECT USER_ID FROM b_user_group WHERE GROUP_ID IN (?@)'];
        $users = new LegacyTable('b_user', ['LOGIN_EQUAL' => 'LOGIN', 'LOGIN_EQUAL_EXACT' => 'LOGIN'], $groups);
        return new CDBResult($users->findRows($arFilter, LegacyTable::normalizeOrder($by, $order)));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        $user = (new LegacyTable('b_user'))->findRow((int) $id);
        $fields = $user ? $GLOBALS['USER_FIELD_MANAGER']->GetUserFields('USER', $id) : [];
        return new CDBResult($user ? [$user + array_column($fields, 'VALUE', 'FIELD_NAME')] : []);
    }

    public static function GetByLogin(mixed $login): CDBResult
    {
        return self::GetList(arFilter: ['=LOGIN' => $login ?: false]);
    }

    /** Everyone is in group 2. */
    public static function GetUserGroup(mixed $id): array
    {
        $groupIds = array_column(Rows::selectRows('b_user_group', ['USER_ID' => $id])->fetchAll(), 'GROUP_ID');
        return array_values(array_unique([...$groupIds, '2']));
    }

    public function Authorize(mixed $id): bool
    {
        $this->row = Rows::selectRows('b_user', ['ID' => $id, 'ACTIVE' => 'Y'])->fetch() ?: null;
        return $this->IsAuthorized();
    }

    public function GetID(): ?string
    {
        return $this->row['ID'] ?? null;
    }

    public function GetLogin(): ?string
    {
        return $this->row['LOGIN'] ?? null;
    }

    public function GetEmail(): ?string
    {
        return $this->row['EMAIL'] ?? null;
    }

    public function GetFirstName(): ?string
    {
        return $this->row['NAME'] ?? null;
    }

    public function GetLastName(): ?string
    {
        return $this->row['LAST_NAME'] ?? null;
    }

    public function GetFullName(): string
    {
        return trim("{$this->GetFirstName()} {$this->GetLastName()}");
    }

    public function GetUserGroupArray(): array
    {
        return self::GetUserGroup($this->GetID());
    }

    public function GetGroups(): string
    {
        return implode(',', $this->GetUserGroupArray());
    }

    public function IsAuthorized(): bool
    {
        return $this->row !== null;
    }

    public function IsAdmin(): bool
    {
        return $this->IsAuthorized() && in_array(1, $this->GetUserGroupArray());
    }

    /** No group has a task here, so only an administrator is permitted. */
    public function CanDoOperation(mixed $operation): bool
    {
        return $this->IsAdmin();
    }
}
