<?php

declare(strict_types=1);

namespace Bxshef;

/** Reads .settings.php without the kernel, although the file may reference the kernel's classes and constants. */
final class Settings
{
    private const FILES = ['.settings_extra.php', '.settings.php'];

    /** @return array{host: string, login: string, password: string, database: string} */
    public static function readConnection(Root $root): array
    {
        $_SERVER['DOCUMENT_ROOT'] = $root->path;
        foreach (self::FILES as $name) {
            $file = is_file("$root->path/local/$name") ? "local/$name" : "bitrix/$name";
            $connection = self::evaluateFile($root, $file)['connections']['value']['default'] ?? null;
            if (!is_array($connection)) {
                continue;
            }
            if (stripos($connection['className'] ?? '', 'pgsql') !== false) {
                throw new Refusal('This portal runs on PostgreSQL; the helper reads only MySQL and MariaDB.');
            }
            $defaults = ['host' => 'localhost', 'login' => '', 'password' => '', 'database' => ''];
            return array_map('strval', array_intersect_key($connection, $defaults) + $defaults);
        }
        throw new Refusal('bitrix/.settings.php names no default database connection.');
    }

    private static function evaluateFile(Root $root, string $file): mixed
    {
        $path = "$root->path/$file";
        $autoloader = self::declareStubClass(...);
        spl_autoload_register($autoloader);
        ob_start();
        try {
            return is_file($path) ? (static fn (): mixed => include $path)() : null;
        } catch (\Throwable $error) {
            throw new Refusal(
                'Cannot read {file}: {reason} on line {line}.',
                file: $file,
                reason: $error->getMessage(),
                line: $error->getLine(),
            );
        } finally {
            ob_end_clean();
            spl_autoload_unregister($autoloader);
        }
    }

    /** The stub accepts any call and has every class constant that the settings use. Only the connection is needed. */
    private static function declareStubClass(string $class): void
    {
        $isSettings = static fn (string $file): bool => !str_starts_with($file, __DIR__);
        $source = implode(array_map('file_get_contents', array_filter(get_included_files(), $isSettings)));
        preg_match_all('/::\s*(?!class\b)([a-z_]\w*)\b(?!\s*\()/i', $source, $names);
        $constants = implode(preg_replace('/.+/', 'const $0 = 0;', array_unique($names[1])));
        $parts = explode('\\', $class);
        $name = array_pop($parts);
        $namespace = implode('\\', $parts);
        eval("namespace $namespace { class $name { $constants
            function __call(\$name, \$arguments) { return \$this; }
            static function __callStatic(\$name, \$arguments) { return new static(); }
            function __toString() { return ''; }
        } }");
    }
}
