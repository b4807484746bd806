<?php

namespace Bitrix\Main\IO;

class File extends FileSystemEntry
{
    public const REWRITE = 0;
    public const APPEND = 1;

    public static function isFileExists(string $path): bool
    {
        return is_file($path);
    }

    public static function getFileContents(string $path): string
    {
        return is_file($path) ? file_get_contents($path) : throw new FileNotFoundException("Path '$path' is not found");
    }

    public static function putFileContents(string $path, mixed $data, int $flags = self::REWRITE): int|false
    {
        CheckDirPath($path);
        return file_put_contents($path, $data, $flags === self::APPEND ? FILE_APPEND : 0);
    }

    public static function deleteFile(string $path): bool
    {
        return !is_file($path) || unlink($path);
    }

    public function getContents(): string
    {
        return self::getFileContents($this->path);
    }

    public function putContents(mixed $data, int $flags = self::REWRITE): int|false
    {
        return self::putFileContents($this->path, $data, $flags);
    }

    public function delete(): bool
    {
        return self::deleteFile($this->path);
    }

    public function getExtension(): string
    {
        return Path::getExtension($this->path);
    }

    public function getSize(): int
    {
        return strlen($this->getContents());
    }
}
