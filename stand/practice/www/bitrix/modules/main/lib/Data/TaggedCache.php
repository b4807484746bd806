<?php

namespace Bitrix\Main\Data;

use Practice\CacheStore;
use Practice\Partial;

/** Records which cache directories each tag covers. */
class TaggedCache
{
    use Partial;

    /** @var list<array{path: string, tags: list<string>}> */
    private static array $open = [];

    public function startTagCache(mixed $relativePath): void
    {
        self::$open[] = ['path' => (string) $relativePath, 'tags' => []];
    }

    public function registerTag(string $tag): void
    {
        foreach (array_keys(self::$open) as $level) {
            self::$open[$level]['tags'][] = $tag;
        }
    }

    public function endTagCache(): void
    {
        $closed = array_pop(self::$open);
        foreach ($closed['tags'] ?? [] as $tag) {
            RewriteFile(self::getTagDirectory($tag) . '/' . md5($closed['path']), $closed['path']);
        }
    }

    public function abortTagCache(): void
    {
        array_pop(self::$open);
    }

    /** @param string|true $tag true is every tag */
    public function clearByTag(mixed $tag): void
    {
        $pattern = $tag === true ? dirname(self::getTagDirectory('')) . '/*' : self::getTagDirectory($tag);
        foreach (glob("$pattern/*") as $file) {
            is_file($file) && Cache::createInstance()->cleanDir(file_get_contents($file));
        }
    }

    private static function getTagDirectory(string $tag): string
    {
        return CacheStore::getDirectory() . '/cache/~tags/' . md5($tag);
    }
}
