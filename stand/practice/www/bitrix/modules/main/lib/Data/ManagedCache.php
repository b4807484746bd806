<?php

namespace Bitrix\Main\Data;

use Practice\CacheStore;
use Practice\Partial;

/** Modules, options and handlers are cached in files, so direct SQL goes unnoticed until the cache is cleared. */
class ManagedCache
{
    use Partial;

    private array $loaded = [];
    /** @var array<string, string> the `$tableId` that `read` received for each key */
    private array $tableIds = [];

    public function getOrCompute(string $key, callable $read): array
    {
        $this->read(PHP_INT_MAX, $key) || $this->set($key, $read());
        return $this->get($key);
    }

    public function read(mixed $ttl, string $uniqueId, mixed $tableId = false): bool
    {
        $this->tableIds[$uniqueId] = (string) $tableId;
        $file = $this->getFilePath($uniqueId);
        if (!array_key_exists($uniqueId, $this->loaded) && is_file($file) && time() - filemtime($file) < $ttl) {
            $this->loaded[$uniqueId] = unserialize(file_get_contents($file));
        }
        return array_key_exists($uniqueId, $this->loaded);
    }

    public function get(string $uniqueId): mixed
    {
        return $this->loaded[$uniqueId] ?? false;
    }

    public function set(string $uniqueId, mixed $value): void
    {
        RewriteFile($this->getFilePath($uniqueId), serialize($this->loaded[$uniqueId] = $value));
    }

    public function setImmediate(string $uniqueId, mixed $value): void
    {
        $this->set($uniqueId, $value);
    }

    public function clean(string $uniqueId, mixed $tableId = false): void
    {
        $tableId && $this->tableIds[$uniqueId] = $tableId;
        unset($this->loaded[$uniqueId]);
        @unlink($this->getFilePath($uniqueId));
    }

    public function cleanDir(string $tableId): void
    {
        $this->loaded = array_diff_key($this->loaded, array_flip(array_keys($this->tableIds, $tableId, true)));
        array_map('unlink', glob(self::getPathPrefix($tableId) . '*'));
    }

    public function cleanAll(): void
    {
        $this->loaded = [];
        array_map('unlink', glob(dirname(self::getPathPrefix('')) . '/*'));
    }

    private function getFilePath(string $uniqueId): string
    {
        return self::getPathPrefix($this->tableIds[$uniqueId] ?? '') . md5($uniqueId);
    }

    private static function getPathPrefix(string $tableId): string
    {
        return CacheStore::getDirectory() . '/managed_cache/' . md5($tableId);
    }
}
