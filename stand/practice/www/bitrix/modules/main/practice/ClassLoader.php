<?php

namespace Practice;

/**
 * Autoloads the kernel's classes. A kernel module is a directory with a practice.sql: `lib` holds its namespace,
 * `classes` its global classes, `functions` its functions, and aliases.php the legacy names of its classes.
 */
final class ClassLoader
{
    private const MODULES = __DIR__ . '/../..';

    /** @var array<string, string> directories by namespace prefix */
    private static array $namespaces = ['practice\\' => __DIR__, 'psr\\' => __DIR__ . '/../psr'];
    /** @var list<string> */
    private static array $moduleDirectories = [];
    /** @var array<string, string> */
    private static array $aliases = [];

    public static function isKernelModule(string $id): bool
    {
        return is_file(self::MODULES . "/$id/practice.sql");
    }

    /** As on a real portal, a module's classes exist once it is included. */
    public static function registerModule(string $id): void
    {
        $directory = realpath(self::MODULES . "/$id");
        self::$moduleDirectories[] = $directory;
        self::$namespaces["bitrix\\$id\\"] = "$directory/lib";
        self::$aliases += is_file("$directory/aliases.php")
            ? array_change_key_case(require "$directory/aliases.php")
            : [];
        foreach (glob("$directory/functions/*.php") as $file) {
            require_once $file;
        }
    }

    public static function loadClass(string $class): void
    {
        if (isset(self::$aliases[strtolower($class)])) {
            // This loads an interface too.
            class_exists(self::$aliases[strtolower($class)]);
        } elseif ($file = self::findClassFile($class)) {
            require_once $file;
            // A type declaration does not trigger autoloading, so an alias must exist as soon as its class does.
            foreach (self::$aliases as $alias => $target) {
                strcasecmp($target, $class) === 0 && class_alias($target, $alias);
            }
        }
    }

    private static function findClassFile(string $class): ?string
    {
        foreach (self::$namespaces as $prefix => $directory) {
            if (str_starts_with(strtolower($class), $prefix)) {
                return self::findPathIgnoringCase($directory, explode('\\', substr($class, strlen($prefix)) . '.php'));
            }
        }
        foreach (str_contains($class, '\\') ? [] : self::$moduleDirectories as $directory) {
            if ($file = self::findPathIgnoringCase("$directory/classes", ["$class.php"])) {
                return $file;
            }
        }
        return null;
    }

    /**
     * Class names are case-insensitive, and installers vary in their casing.
     *
     * @param list<string> $names
     */
    private static function findPathIgnoringCase(string $path, array $names): ?string
    {
        foreach ($names as $name) {
            $entries = file_exists("$path/$name") ? [$name] : (is_dir($path) ? scandir($path) : []);
            $matchingEntry = current(array_filter(
                $entries,
                static fn (string $entry): bool => !strcasecmp($entry, $name),
            ));
            if ($matchingEntry === false) {
                return null;
            }
            $path .= "/$matchingEntry";
        }
        return $path;
    }
}
