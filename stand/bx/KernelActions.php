<?php

declare(strict_types=1);

namespace Bxshef;

use Bitrix\Main\Application;
use Bitrix\Main\Data\Cache;
use Bitrix\Main\Loader;

/** The actions that need a started kernel. Each returns the fields to add to the request's record. */
final class KernelActions
{
    /**
     * Uses the kernel's API, since the cache backend may be files, Redis or Memcached.
     *
     * @return array{}
     */
    public static function clearCache(): array
    {
        Application::getInstance()->getManagedCache()->cleanAll();
        // The Docker image of an earlier practice portal has no such class.
        class_exists(Cache::class) && Cache::createInstance()->cleanDir();
        return [];
    }

    /**
     * @param list<string> $ids
     * @return array{}
     */
    public static function deleteUserFields(array $ids): array
    {
        array_map((new \CUserTypeEntity())->Delete(...), $ids);
        return [];
    }

    /** @return array{rules: list<array<string, mixed>>} */
    public static function readUrlRules(): array
    {
        $arUrlRewrite = [];
        @include "$_SERVER[DOCUMENT_ROOT]/urlrewrite.php";
        return ['rules' => array_values($arUrlRewrite)];
    }

    /** @return array{noInstaller?: true, returnedFalse?: bool} */
    public static function callInstaller(string $id, string $method): array
    {
        $installer = \CModule::CreateModuleObject($id);
        return $installer ? ['returnedFalse' => $installer->$method() === false] : ['noInstaller' => true];
    }

    /** @return array{notIncluded?: true, next?: string, nextIsBroken?: true} */
    public static function callAgent(string $module, string $code): array
    {
        // An agent that cron runs has no user.
        $GLOBALS['USER'] = null;
        if ($module !== 'main' && !Loader::includeModule($module)) {
            return ['notIncluded' => true];
        }
        $nextCode = (static fn (): mixed => eval("return $code"))();
        $nextCode = is_scalar($nextCode) ? (string) $nextCode : '';
        try {
            // The result is the agent's code for its next run. It is compiled here, not run.
            $nextCode === '' || eval("return; return $nextCode");
        } catch (\ParseError) {
            return ['next' => $nextCode, 'nextIsBroken' => true];
        }
        return ['next' => $nextCode];
    }
}
