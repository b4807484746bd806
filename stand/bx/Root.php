<?php

declare(strict_types=1);

namespace Bxshef;

/** The document root. All file changes go through this class; none escapes the root or follows a symlink. */
final class Root
{
    public readonly string $path;

    public function __construct(string $path)
    {
        $realPath = realpath($path);
        if ($realPath === false || !is_dir("$realPath/bitrix")) {
            throw new Refusal('{path} is not a Bitrix document root. Set BX_DOCROOT.', path: $path);
        }
        $this->path = $realPath;
    }

    /** Returns the absolute path. Its last segment may be a symlink; a symlink in any other is refused. */
    public function resolvePath(string $relativePath): string
    {
        clearstatcache();
        $current = $this->path;
        foreach (explode('/', $relativePath) as $segment) {
            if (in_array($segment, ['', '.', '..'], true) || str_contains($segment, "\0")) {
                throw new Refusal('"{path}" is not a plain path inside the document root.', path: $relativePath);
            }
            if (is_link($current)) {
                throw new Refusal('{path} lies behind a symbolic link.', path: $relativePath);
            }
            $current .= "/$segment";
        }
        return $current;
    }

    /** Returns the module's directory, in the kernel's search order: local, then bitrix. */
    public function findModuleDirectory(string $id): ?string
    {
        foreach (["local/modules/$id", "bitrix/modules/$id"] as $directory) {
            if (is_dir("$this->path/$directory")) {
                return $directory;
            }
        }
        return null;
    }

    public function createDirectory(string $relativePath, ?int $mode = null): void
    {
        $directory = $this->resolvePath($relativePath);
        if (is_link($directory) || !(is_dir($directory) || @mkdir($directory, 0755, true))) {
            throw new Refusal('Cannot create the directory {path}.', path: $relativePath);
        }
        if ($mode !== null && !@chmod($directory, $mode)) {
            throw new Refusal('Cannot set the permissions of {path}.', path: $relativePath);
        }
    }

    public function writeFile(string $relativePath, string $content, int $mode = 0644): void
    {
        $file = $this->resolvePath($relativePath);
        @mkdir(dirname($file), 0755, true);
        $tempFile = dirname($file) . '/.bxshef-' . bin2hex(random_bytes(6)) . '.php';
        $isWritten = @file_put_contents($tempFile, $content) === strlen($content) && chmod($tempFile, $mode);
        if ($isWritten && is_file($file) && !is_link($file)) {
            // Preserve ownership: when run as root, the helper must leave the file to the web server's user.
            @chown($tempFile, (int) fileowner($file));
            @chgrp($tempFile, (int) filegroup($file));
        }
        if (!$isWritten || !@rename($tempFile, $file)) {
            @unlink($tempFile);
            throw new Refusal('Cannot write {path}.', path: $relativePath);
        }
    }

    public function removePath(string $relativePath): void
    {
        if (!self::removeTree($this->resolvePath($relativePath))) {
            throw new Refusal('Cannot delete {path}.', path: $relativePath);
        }
    }

    /** @return list<string> */
    public function listEntries(string $relativePath): array
    {
        return self::scanDirectory("$this->path/$relativePath");
    }

    /** Rewrites the absolute paths in `$text` relative to the document root. */
    public function relativizePaths(string $text): string
    {
        return str_replace("$this->path/", '', $text);
    }

    /** @return list<string> */
    private static function scanDirectory(string $directory): array
    {
        return is_link($directory) ? [] : array_values(array_diff(@scandir($directory) ?: [], ['.', '..']));
    }

    private static function removeTree(string $path): bool
    {
        if (is_link($path) || !is_dir($path)) {
            return @unlink($path) || !(is_link($path) || file_exists($path));
        }
        @chmod($path, 0700);
        foreach (self::scanDirectory($path) as $name) {
            self::removeTree("$path/$name");
        }
        return @rmdir($path);
    }
}
