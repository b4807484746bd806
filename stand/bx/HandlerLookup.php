<?php

declare(strict_types=1);

namespace Bxshef;

use Bitrix\Main\Loader;

/** Runs in the kernel process: loads event handlers as the kernel does before a call, without calling them. */
final class HandlerLookup
{
    /**
     * @param list<string> $modules to include first
     * @param list<array<string, ?string>> $handlers rows of b_module_to_module with the same class and file
     * @return array{notIncluded?: string, handlers?: list<array{problem?: Phrase, file?: string, line?: int}>}
     */
    public static function resolveHandlers(array $modules, array $handlers): array
    {
        foreach ($modules as $module) {
            if (!Loader::includeModule($module)) {
                return ['notIncluded' => $module];
            }
        }
        return ['handlers' => array_map(self::resolveHandler(...), $handlers)];
    }

    /**
     * @param array<string, ?string> $handler
     * @return array{problem?: Phrase, file?: string, line?: int} with the declaration's location, if it was found
     */
    private static function resolveHandler(array $handler): array
    {
        ['TO_PATH' => $path, 'TO_CLASS' => $class, 'TO_METHOD' => $method] = array_map('strval', $handler);
        $file = $path === '' ? false : Loader::getLocal(ltrim($path, '/'));
        if ($method === '') {
            // The file is the handler itself. With no file either, the event only includes the module.
            return $path === '' || $file
                ? []
                : ['problem' => new Phrase('there is no file {path} in bitrix or local', path: $path)];
        }
        $file && include_once $file;
        if ($class === '' && str_contains($method, '::')) {
            [$class, $method] = explode('::', $method, 2);
        }
        if ($class !== '') {
            return self::resolveMethod($class, $method);
        }
        return function_exists($method)
            ? ErrorLocator::getLocation(new \ReflectionFunction($method))
            : ['problem' => new Phrase('the function is not declared once the module is included')];
    }

    /**
     * @return array{problem?: Phrase, file?: string, line?: int, catchAll?: string} `catchAll` is the kernel's class
     *     whose __callStatic receives the call, which does not show whether the method exists
     */
    private static function resolveMethod(string $class, string $name): array
    {
        if (!class_exists($class) && !trait_exists($class, false)) {
            return ['problem' => new Phrase('Class "{name}" not found once the module is included', name: $class)];
        }
        $method = method_exists($class, $name) ? new \ReflectionMethod($class, $name) : null;
        $callStatic = method_exists($class, '__callStatic') ? new \ReflectionMethod($class, '__callStatic') : null;
        $catchAll = $callStatic && ErrorLocator::isKernelFile((string) $callStatic->getFileName())
            ? $callStatic->class
            : null;
        $problem = match (true) {
            $catchAll && $method?->isPublic() === false => new Phrase('the method is not public'),
            is_callable([$class, $name]) => null,
            $method === null => new Phrase('the class has no such method'),
            !$method->isStatic() => new Phrase('the method is not static, and the kernel calls it statically'),
            default => new Phrase('the method is not public, or has no body'),
        };
        return array_filter(['problem' => $problem, 'catchAll' => $method ? null : $catchAll])
            + ErrorLocator::getLocation($method ?? new \ReflectionClass($class));
    }
}
