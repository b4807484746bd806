<?php

namespace Practice;

use Bitrix\Main\Config\Configuration;
use Bitrix\Main\Loader;

final class CacheStore
{
    /**
     * Returns the cache directory. A Redis or Memcached backend in .settings.php is emulated by the directory that
     * `sid` names, which has the property that the stand depends on: changes to the document root do not affect it.
     */
    public static function getDirectory(): string
    {
        $settings = Configuration::getValue('cache') ?? [];
        $isExternal = in_array($settings['type'] ?? '', ['redis', 'memcache', 'memcached'], true);
        return $isExternal && is_dir($settings['sid'] ?? '') ? $settings['sid'] : Loader::getDocumentRoot() . '/bitrix';
    }
}
