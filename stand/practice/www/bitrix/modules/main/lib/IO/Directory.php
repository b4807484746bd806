<?php

namespace Bitrix\Main\IO;

class Directory extends FileSystemEntry
{
    public static function isDirectoryExists(string $path): bool
    {
        return is_dir($path);
    }

    public static function createDirectory(string $path): self
    {
        CheckDirPath("$path/");
        return new self($path);
    }

    public static function deleteDirectory(string $path): void
    {
        (new self($path))->delete();
    }

    public function create(): void
    {
        self::createDirectory($this->path);
    }

    public function delete(): bool
    {
        if (is_link($this->getPath()) || is_file($this->path)) {
            return unlink($this->getPath());
        }
        foreach ($this->isExists() ? $this->getChildren() : [] as $child) {
            self::deleteDirectory($child->getPath());
        }
        return !$this->isExists() || rmdir($this->path);
    }

    /** @return list<FileSystemEntry> */
    public function getChildren(): array
    {
        $this->isExists() || throw new FileNotFoundException("Path '$this->path' is not found");
        $entry = fn (string $name): FileSystemEntry =>
            is_dir($path = "{$this->getPath()}/$name") ? new self($path) : new File($path);
        return array_map($entry, array_values(array_diff(scandir($this->path), ['.', '..'])));
    }
}
