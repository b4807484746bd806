<?php

use Bitrix\Main\Type\DateTime;
use Practice\Partial;
use Practice\Rows;

class CAgent
{
    use Partial;

    public static function AddAgent(
        string $name,
        ?string $module = '',
        mixed $period = 'N',
        mixed $interval = 86400,
        mixed $datecheck = '',
        mixed $active = 'Y',
        mixed $next_exec = '',
        mixed $sort = 100,
        mixed $user_id = false,
        mixed $existError = true,
    ): int|false {
        $existing = Rows::selectRows('b_agent', ['NAME' => $name, 'USER_ID' => $user_id ?: null])->fetch();
        if ($existing) {
            $existError && $GLOBALS['APPLICATION']->ThrowException("The agent $name already exists.");
            return $existError ? false : (int) $existing['ID'];
        }
        return self::Add([
            'NAME' => $name, 'MODULE_ID' => $module, 'IS_PERIOD' => $period, 'AGENT_INTERVAL' => $interval,
            'ACTIVE' => $active, 'NEXT_EXEC' => $next_exec, 'SORT' => $sort, 'USER_ID' => $user_id ?: null,
        ]);
    }

    public static function Add(array $fields): int|false
    {
        $row = self::toRow($fields + ['NEXT_EXEC' => '']);
        return $row === null ? false : Rows::insertRow('b_agent', $row);
    }

    public static function Update(mixed $id, array $fields): bool
    {
        $row = self::toRow($fields);
        Rows::updateRows('b_agent', $row ?? [], ['ID' => $id]);
        return $row !== null;
    }

    public static function Delete(mixed $id): bool
    {
        Rows::deleteRows('b_agent', ['ID' => $id]);
        return true;
    }

    public static function RemoveAgent(string $name, string $module = '', mixed $user_id = false): void
    {
        Rows::deleteRows('b_agent', ['NAME' => $name, 'MODULE_ID' => $module, 'USER_ID' => $user_id ?: null]);
    }

    public static function RemoveModuleAgents(string $module): void
    {
        Rows::deleteRows('b_agent', ['MODULE_ID' => $module]);
    }

    /** NAME is a LIKE pattern in which a backslash is literal; =NAME is an exact match. */
    public static function GetList(array $order = ['ID' => 'DESC'], array $filter = []): CDBResult
    {
        $mask = isset($filter['NAME']) ? ['~NAME' => addcslashes($filter['NAME'], '\\')] : [];
        return new CDBResult(Rows::selectRows('b_agent', $mask + array_diff_key($filter, ['NAME' => true]), $order));
    }

    /** The date must be in the site's format; any other is rejected. */
    private static function toRow(array $fields): ?array
    {
        try {
            return array_key_exists('NEXT_EXEC', $fields)
                ? ['NEXT_EXEC' => (new DateTime((string) $fields['NEXT_EXEC']))->format('Y-m-d H:i:s')] + $fields
                : $fields;
        } catch (Bitrix\Main\ObjectException $error) {
            $GLOBALS['APPLICATION']->ThrowException($error->getMessage());
            return null;
        }
    }
}
