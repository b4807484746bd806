<?php

namespace Bitrix\Main;

use Practice\ClassLoader;
use Practice\Gaps;
use Practice\Orm\ObjectClasses;

class Loader
{
    public const MODULE_NOT_FOUND = 0;
    public const MODULE_INSTALLED = 1;
    public const MODULE_DEMO = 2;
    public const MODULE_DEMO_EXPIRED = 3;
    public const BITRIX_HOLDER = 'bitrix';
    public const LOCAL_HOLDER = 'local';

    /** @var array<string, bool> a refusal is remembered too */
    private static array $included = ['main' => true];
    /** @var array<string, string> */
    private static array $baseDirectories = [];
    /** @var array<string, array{?string, string}> */
    private static array $classes = [];
    /** @var list<array{string, string}> */
    private static array $namespaces = [];

    public static function includeModule(mixed $moduleName): bool
    {
        $id = strtolower((string) $moduleName);
        if (isset(self::$included[$id])) {
            self::$included[$id] || Gaps::reportMissingModule($id);
            return self::$included[$id];
        }
        $directory = ModuleManager::isModuleInstalled($id) ? self::getLocal("modules/$id") : false;
        self::$included[$id] = $directory !== false;
        if ($directory === false) {
            Gaps::reportMissingModule($id);
        } else {
            ClassLoader::isKernelModule($id) && ClassLoader::registerModule($id);
            self::$baseDirectories[$id] = $directory;
            self::registerNamespace(str_contains($id, '.') ? strtr($id, '.', '\\') : "bitrix\\$id", "$directory/lib");
            self::$included[$id] = !is_file("$directory/include.php")
                || self::requireFile("$directory/include.php") !== false;
            is_file("$directory/.settings.php") && DI\ServiceLocator::getInstance()->registerByModuleSettings($id);
        }
        return self::$included[$id];
    }

    public static function requireModule(string $moduleName): bool
    {
        return self::includeModule($moduleName) ?: throw new LoaderException("Module $moduleName is required.");
    }

    public static function includeSharewareModule(string $moduleName): int
    {
        return self::includeModule($moduleName) ? self::MODULE_INSTALLED : self::MODULE_NOT_FOUND;
    }

    public static function clearModuleCache(string $moduleName): void
    {
        unset(self::$included[$moduleName]);
    }

    public static function getDocumentRoot(): string
    {
        return rtrim($_SERVER['DOCUMENT_ROOT'], '/');
    }

    public static function getLocal(string $path, ?string $root = null): string|false
    {
        $root ??= self::getDocumentRoot();
        return current(array_filter(["$root/local/$path", "$root/bitrix/$path"], 'file_exists'));
    }

    public static function registerAutoLoadClasses(?string $moduleName, array $classes): void
    {
        foreach ($classes as $class => $file) {
            self::$classes[strtolower(ltrim($class, '\\'))] = [$moduleName, $file];
        }
    }

    public static function registerNamespace(string $namespace, string $path): void
    {
        self::$namespaces[] = [strtolower(trim($namespace, '\\')) . '\\', rtrim($path, '/')];
    }

    public static function autoLoad(string $className): void
    {
        $lower = strtolower($className);
        if (isset(self::$classes[$lower])) {
            [$module, $file] = self::$classes[$lower];
            // Until a module is included, its files are searched under bitrix, even if the module is in local.
            $root = self::getDocumentRoot();
            self::requireFile(
                ($module ? self::$baseDirectories[$module] ?? "$root/bitrix/modules/$module" : $root) . "/$file",
            );
            return;
        }
        foreach (self::$namespaces as [$prefix, $directory]) {
            $relativePath = strtr(substr($className, strlen($prefix)), '\\', '/');
            $bare = preg_replace('/(?<=\w)Table$/i', '', $relativePath);
            $spellings = str_starts_with($lower, $prefix)
                ? [strtolower($relativePath), $relativePath, strtolower($bare), $bare]
                : [];
            foreach ($spellings as $name) {
                if (is_file("$directory/$name.php")) {
                    self::requireFile("$directory/$name.php");
                    return;
                }
            }
        }
        (str_contains($className, 'EO_') && ObjectClasses::loadClass($className))
            || Gaps::reportMissingClass($className);
    }

    public static function __callStatic(string $name, array $arguments): never
    {
        Gaps::stop(self::class . "::$name");
    }

    private static function requireFile(string $file): mixed
    {
        global $DB, $MESS, $APPLICATION;
        return require_once $file;
    }
}
