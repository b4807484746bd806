<?php

namespace Bitrix\Main\Config;

use Bitrix\Main\Application;
use Bitrix\Main\ArgumentNullException;
use Bitrix\Main\Context;
use Bitrix\Main\Loader;
use Practice\Partial;
use Practice\Rows;

class Option
{
    use Partial;

    public static function get(string $moduleId, string $name, mixed $default = '', mixed $siteId = false): mixed
    {
        $value = self::getRealValue($moduleId, $name, $siteId) ?? self::loadOptions($moduleId)[''][$name] ?? null;
        return $value ?? ((string) $default === '' ? self::getDefaults($moduleId)[$name] ?? $default : $default);
    }

    public static function getRealValue(string $moduleId, string $name, mixed $siteId = false): ?string
    {
        return self::getForModule($moduleId, $siteId)[$name] ?? null;
    }

    public static function getForModule(string $moduleId, mixed $siteId = false): array
    {
        $stored = self::loadOptions($moduleId);
        $site = $siteId === false ? Context::getCurrent()->getSite() : $siteId;
        return ($stored[(string) $site] ?? []) + ($stored[''] ?? []);
    }

    public static function getDefaults(string $moduleId): array
    {
        $file = Loader::getLocal("modules/$moduleId/default_option.php");
        $file && include $file;
        return ${strtr($moduleId, '.', '_') . '_default_option'} ?? [];
    }

    public static function set(string $moduleId, string $name, mixed $value = '', mixed $siteId = ''): void
    {
        $row = ['MODULE_ID' => $moduleId, 'NAME' => $name, 'VALUE' => (string) $value];
        $site = $siteId === false ? Context::getCurrent()->getSite() : $siteId;
        self::invalidateCache($moduleId);
        Rows::insertRow($site ? 'b_option_site' : 'b_option', $row + ($site ? ['SITE_ID' => $site] : []), 'REPLACE');
    }

    public static function delete(string $moduleId, array $filter = []): void
    {
        self::invalidateCache($moduleId);
        $rows = ['MODULE_ID' => $moduleId, '!NAME' => '~bsm_stop_date'];
        $rows += isset($filter['name']) ? ['NAME' => $filter['name']] : [];
        $site = $filter['site_id'] ?? null;
        if (!$site) {
            Rows::deleteRows('b_option', $rows);
        }
        if ($site !== '') {
            Rows::deleteRows('b_option_site', $rows + ($site ? ['SITE_ID' => $site] : []));
        }
    }

    /** @return array<string, array<string, string>> by site, with '' for all sites */
    private static function loadOptions(string $moduleId): array
    {
        $read = static function () use ($moduleId): array {
            $values = [];
            foreach (['b_option', 'b_option_site'] as $table) {
                foreach (Rows::selectRows($table, ['MODULE_ID' => $moduleId]) as $row) {
                    $values[(string) $row['SITE_ID']][$row['NAME']] = $row['VALUE'];
                }
            }
            return $values;
        };
        return Application::getInstance()->getManagedCache()->getOrCompute("b_option:$moduleId", $read);
    }

    private static function invalidateCache(string $moduleId): void
    {
        $moduleId !== '' || throw new ArgumentNullException('moduleId');
        Application::getInstance()->getManagedCache()->clean("b_option:$moduleId");
    }
}
