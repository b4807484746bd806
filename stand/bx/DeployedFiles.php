<?php

declare(strict_types=1);

namespace Bxshef;

/** The hashes of the files that bxshef copied to the portal. An unmodified copy needs no backup. */
final class DeployedFiles
{
    private const STATE_NAME = 'deployed';

    /** @var array<string, string> by URL-encoded path, since a path need not be UTF-8 */
    private array $hashes;
    private bool $isModified = false;

    public function __construct(private readonly Root $root)
    {
        $this->hashes = json_decode((new State($root))->readEntry(self::STATE_NAME) ?? '', true) ?? [];
    }

    public function addFile(string $path, string $content): void
    {
        $this->hashes[rawurlencode($path)] = hash('xxh128', $content);
        $this->isModified = true;
    }

    public function saveState(): void
    {
        $this->isModified && (new State($this->root))->writeEntry(self::STATE_NAME, json_encode($this->hashes));
    }

    /** Whether `$path` is an unmodified copy, or a directory that contains no other file. */
    public function isDisposable(string $path): bool
    {
        $absolutePath = "{$this->root->path}/$path";
        if (is_link($absolutePath) || !is_readable($absolutePath)) {
            return false;
        }
        if (!is_dir($absolutePath)) {
            $expectedHash = $this->hashes[rawurlencode($path)] ?? null;
            return $expectedHash && is_file($absolutePath) && hash_file('xxh128', $absolutePath) === $expectedHash;
        }
        foreach ($this->root->listEntries($path) as $name) {
            if (!$this->isDisposable("$path/$name")) {
                return false;
            }
        }
        return true;
    }
}
