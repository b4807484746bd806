<?php

use Practice\Partial;
use Practice\Rows;

/** A user's own settings. Those common to all belong to user 0. */
class CUserOptions
{
    use Partial;

    public static function GetOption(
        string $category,
        string $name,
        mixed $default = false,
        mixed $userId = false,
    ): mixed {
        $row = Rows::selectRows('b_user_option', self::createRowKey($category, $name, false, $userId))->fetch()
            ?: Rows::selectRows('b_user_option', self::createRowKey($category, $name, true, $userId))->fetch();
        return $row ? unserialize($row['VALUE']) : $default;
    }

    public static function SetOption(string $category, string $name, mixed $value, mixed ...$whose): bool
    {
        Rows::insertRow(
            'b_user_option',
            self::createRowKey($category, $name, ...$whose) + ['VALUE' => serialize($value)],
            'REPLACE',
        );
        return true;
    }

    public static function DeleteOption(string $category, string $name, mixed ...$whose): bool
    {
        Rows::deleteRows('b_user_option', self::createRowKey($category, $name, ...$whose));
        return true;
    }

    public static function DeleteOptionsByName(string $category, string $name): bool
    {
        Rows::deleteRows('b_user_option', ['CATEGORY' => $category, 'NAME' => $name]);
        return true;
    }

    private static function createRowKey(
        string $category,
        string $name,
        mixed $isCommon = false,
        mixed $userId = false,
    ): array {
        $user = $isCommon ? 0 : (int) ($userId ?: $GLOBALS['USER']?->GetID());
        return ['USER_ID' => $user, 'CATEGORY' => $category, 'NAME' => $name];
    }
}
