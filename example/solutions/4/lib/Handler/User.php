<?php

declare(strict_types=1);

namespace Acme\Demo\Handler;

use Acme\Lib\Config\Settings;

final class User
{
    /** @param array<string, mixed> $fields */
    public static function onAfterAdd(array &$fields): void
    {
        (new Settings('acme.demo'))->save('last_user_id', (int) $fields['ID']);
    }
}
