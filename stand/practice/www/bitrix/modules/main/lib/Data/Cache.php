<?php

namespace Bitrix\Main\Data;

use Practice\CacheStore;
use Practice\Partial;

/** Values and output kept in bitrix/cache. */
class Cache
{
    use Partial;

    private string $file = '';
    private int $ttl = 0;
    /** @var array{output: string, vars: mixed}|null */
    private ?array $entry = null;
    private bool $isRecording = false;
    private mixed $firstVars = [];

    public static function createInstance(array $params = []): static
    {
        return new static();
    }

    /** Without `$full`, only expired entries would be deleted, and those are unreadable anyway. */
    public static function clearCache(mixed $full = false, mixed $initDir = ''): bool
    {
        $full && (new self())->cleanDir($initDir);
        return true;
    }

    public function initCache(mixed $ttl, mixed $uniqueString, mixed $initDir = false, string $baseDir = 'cache'): bool
    {
        [$this->ttl, $this->file] = [
            (int) $ttl,
            self::getDirectory($initDir, $baseDir) . '/' . md5((string) $uniqueString),
        ];
        $isFresh = is_file($this->file) && time() - filemtime($this->file) < $this->ttl;
        $this->entry = $isFresh ? unserialize(file_get_contents($this->file)) : null;
        return $isFresh;
    }

    public function getVars(): mixed
    {
        return $this->entry['vars'] ?? [];
    }

    public function output(): void
    {
        echo $this->entry['output'] ?? '';
    }

    /** Returns false on a cache hit, and prints the cached output. */
    public function startDataCache(
        mixed $ttl = false,
        mixed $uniqueString = false,
        mixed $initDir = false,
        mixed $vars = [],
        string $baseDir = 'cache',
    ): bool {
        $uniqueString === false || $this->initCache($ttl, $uniqueString, $initDir, $baseDir);
        $this->output();
        $this->firstVars = $vars;
        return $this->isRecording = $this->entry === null && ob_start();
    }

    public function endDataCache(mixed $vars = false): void
    {
        if ($this->isRecording && $this->ttl > 0) {
            $entry = ['output' => ob_get_contents(), 'vars' => $vars === false ? $this->firstVars : $vars];
            RewriteFile($this->file, serialize($entry));
        }
        $this->abortDataCache();
    }

    public function abortDataCache(): void
    {
        $this->isRecording && ob_end_flush();
        $this->isRecording = false;
    }

    public function clean(mixed $uniqueString, mixed $initDir = false, string $baseDir = 'cache'): void
    {
        @unlink(self::getDirectory($initDir, $baseDir) . '/' . md5((string) $uniqueString));
    }

    public function cleanDir(mixed $initDir = false, string $baseDir = 'cache'): void
    {
        foreach (glob(self::getDirectory($initDir, $baseDir) . '/*') as $path) {
            \Bitrix\Main\IO\Directory::deleteDirectory($path);
        }
    }

    private static function getDirectory(mixed $initDir, string $baseDir): string
    {
        return rtrim(CacheStore::getDirectory() . '/' . trim($baseDir, '/') . '/' . trim("$initDir", '/'), '/');
    }
}
