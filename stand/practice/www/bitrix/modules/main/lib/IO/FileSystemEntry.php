<?php

namespace Bitrix\Main\IO;

use Practice\Partial;

abstract class FileSystemEntry
{
    use Partial;

    public function __construct(protected string $path)
    {
    }

    public function getPath(): string
    {
        return rtrim($this->path, '/');
    }

    public function getPhysicalPath(): string
    {
        return $this->getPath();
    }

    public function getName(): string
    {
        return basename($this->path);
    }

    public function isFile(): bool
    {
        return $this instanceof File;
    }

    public function isDirectory(): bool
    {
        return $this instanceof Directory;
    }

    public function isExists(): bool
    {
        return $this->isFile() ? is_file($this->path) : is_dir($this->path);
    }

    public function getDirectory(): Directory
    {
        return new Directory($this->getDirectoryName());
    }

    public function getDirectoryName(): string
    {
        return dirname($this->path);
    }

    public function getModificationTime(): int
    {
        return $this->isExists() ? filemtime($this->path) : throw new FileNotFoundException($this->path);
    }

    public function rename(string $newPath): bool
    {
        $isMoved = !$this->isExists() || (CheckDirPath($newPath) && rename($this->path, $newPath));
        $isMoved && $this->path = $newPath;
        return $isMoved;
    }
}
