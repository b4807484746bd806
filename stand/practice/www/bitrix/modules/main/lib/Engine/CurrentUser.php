<?php

namespace Bitrix\Main\Engine;

use Practice\Gaps;

class CurrentUser
{
    private const AS_IN_USER = ['getid', 'getlogin', 'getemail', 'getfullname', 'getfirstname', 'getlastname'];

    public static function get(): self
    {
        return new self();
    }

    public function isAdmin(): bool
    {
        return (bool) $GLOBALS['USER']?->IsAdmin();
    }

    public function canDoOperation(string $operationName): bool
    {
        return (bool) $GLOBALS['USER']?->CanDoOperation($operationName);
    }

    public function getUserGroups(): array
    {
        return $GLOBALS['USER']?->GetUserGroupArray() ?? [];
    }

    public function getFormattedName(): ?string
    {
        return $GLOBALS['USER']?->GetFullName();
    }

    public function __call(string $name, array $arguments): ?string
    {
        return in_array(strtolower($name), self::AS_IN_USER, true)
            ? $GLOBALS['USER']?->$name()
            : Gaps::stop(self::class . "::$name");
    }
}
