<?php

use Bitrix\Main\Application;
use Bitrix\Main\Data\TaggedCache;
use Practice\Gaps;

/** A facade for the managed cache and the tagged cache. */
class CCacheManager
{
    public function __call(string $name, array $arguments): mixed
    {
        foreach ([Application::getInstance()->getManagedCache(), new TaggedCache()] as $cache) {
            if (method_exists($cache, $name)) {
                return $cache->$name(...$arguments);
            }
        }
        Gaps::stop("CCacheManager::$name");
    }
}
