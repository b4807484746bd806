<?php

declare(strict_types=1);

namespace Bxshef;

/** Locates an error in the code of the module that caused it, rather than in the kernel code that threw it. */
final class ErrorLocator
{
    /** The ids of Bitrix's own modules contain neither a dot nor an underscore. */
    private const KERNEL_FILE = '~/bitrix/(modules/[a-z0-9]+/|(header|footer)\.php$)~';
    private const UNCALLABLE = '/must be a valid callback, .*?method ([\w\\\\]+)::(\w+)\(\)/';
    private const COMPUTED_NAME = '/\bnew\s*[$(]|\$\w+(::|\()|->[${]|\bcall_user_func/';

    /** @return array{message: string, file: string, line: int} */
    public static function describeError(\Throwable $error): array
    {
        $throwLocation = ['file' => $error->getFile(), 'line' => $error->getLine()];
        $isModuleFrame = static fn (array $frame): bool => isset($frame['file'])
            && !self::isKernelFile($frame['file']) && !str_starts_with($frame['file'], __DIR__);
        $location = preg_match(self::UNCALLABLE, $error->getMessage(), $match) && method_exists($match[1], $match[2])
            ? self::getLocation(new \ReflectionMethod($match[1], $match[2]))
            : (current(array_filter([$throwLocation, ...$error->getTrace()], $isModuleFrame)) ?: $throwLocation);
        // The portal's settings determine whether a PHP error becomes an exception; the message is the same either way.
        $classPrefix = $error::class === \ErrorException::class ? '' : $error::class . ': ';
        $message = $classPrefix . Encoding::toUtf8($error->getMessage());
        return ['message' => $message, 'file' => $location['file'], 'line' => $location['line']];
    }

    /** Whether the source at `$line` takes the name of a class, method or function from a variable. */
    public static function hasComputedName(string $file, int $line): bool
    {
        $source = is_file($file) ? (file($file)[$line - 1] ?? '') : '';
        return preg_match(self::COMPUTED_NAME, $source) === 1;
    }

    public static function isKernelFile(string $file): bool
    {
        return preg_match(self::KERNEL_FILE, $file) === 1;
    }

    /** @return array{file: string, line: int} */
    public static function getLocation(\ReflectionClass|\ReflectionFunctionAbstract $declaration): array
    {
        return ['file' => (string) $declaration->getFileName(), 'line' => (int) $declaration->getStartLine()];
    }
}
