<?php

namespace Bitrix\Main\Composite;

use Bitrix\Main\Data\Cache;
use Practice\Partial;

/** Composite pages are never stored here, so clearing them deletes only what a module wrote to their directory. */
class Page
{
    use Partial;

    public static function getInstance(): self
    {
        return new self();
    }

    public function deleteAll(): bool
    {
        Cache::createInstance()->cleanDir('', 'html_pages');
        return true;
    }
}
