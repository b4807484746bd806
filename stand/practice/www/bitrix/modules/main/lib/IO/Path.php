<?php

namespace Bitrix\Main\IO;

use Practice\Partial;

class Path
{
    use Partial;

    public const DIRECTORY_SEPARATOR = '/';

    public static function normalize(string $path): string
    {
        $parts = [];
        foreach (array_diff(preg_split('~[/\\\\]~', $path), ['', '.']) as $part) {
            $part === '..' ? array_pop($parts) : $parts[] = $part;
        }
        return (str_starts_with($path, '/') ? '/' : '') . implode('/', $parts);
    }

    public static function combine(string|array ...$parts): string
    {
        return self::normalize(implode('/', array_filter(array_merge(...array_map(static fn (mixed $part): array =>
            (array) $part, $parts)), 'strlen')));
    }

    public static function getDirectory(string $path): string
    {
        return dirname($path);
    }

    public static function getName(string $path): string
    {
        return basename($path);
    }

    public static function getExtension(string $path): string
    {
        return pathinfo($path, PATHINFO_EXTENSION);
    }
}
