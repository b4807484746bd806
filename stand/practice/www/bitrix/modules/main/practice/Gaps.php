<?php

namespace Practice;

/**
 * Reports gaps on stderr: features that a module used, which a real portal has and this one lacks. A module may catch
 * the error, or skip work when a class is missing, so the error alone would not reveal the gap.
 */
final class Gaps
{
    private const KERNEL_CLASS = '/^((?i:Bitrix|Psr\\\\(Log|Http))\\\\.+|C[A-Z]\w*[a-z]\w*)$/';
    private const KERNEL_TABLE = 'b_(iblock|hlblock|crm|sale|catalog|user|uts|utm|event|file|group|lang|language|task'
        . '|tasks|operation|favorite|site|culture|intranet|im|rest|bp|disk|calendar|sonet|search|forum|blog|form|mail)';
    private const PARTIAL_TABLE = '/\bb_(user|user_group|user_option|group|lang|language|file|event\w*|iblock\w*)\b/';
    private const STOCK_FILE = '\.(?:access\.php|htaccess|section\.php|\w+\.menu(?:_ext)?\.php)(?=\))'
        . '|bitrix/(?:modules/(?<module>[a-z0-9]+)|templates/bitrix24|components/bitrix|js/main)/[^)]+';
    private const KERNEL_REFERENCE = '/REFERENCES\s+`?(' . self::KERNEL_TABLE . '(_\w+)?)\b/i';
    private const NETWORK = ['template' => 'the network', 'values' => []];

    /** @var array<string, array<string, mixed>> the location of the first reference, by class name */
    private static array $missingClasses = [];
    private static bool $isIncidental = false;

    public static function startReporting(): void
    {
        self::printLine('started');
        // A module's own class may look like the kernel's, and be declared after a class_exists() guard.
        register_shutdown_function(static function (): void {
            foreach (self::$missingClasses as $name => $origin) {
                if (!class_exists($name, false) && !interface_exists($name, false) && !trait_exists($name, false)) {
                    self::printLine("lacks $name", $origin);
                }
            }
        });
    }

    /**
     * Reports a gap and continues. `$template` is an identifier, or a message that the build extracts for translation:
     * `Gaps::note('the field {name}', name: $name)`.
     */
    public static function note(string $template, mixed ...$values): void
    {
        $phrase = ['template' => $template, 'values' => (object) array_map('strval', $values)];
        self::printLine(
            'lacks ' . self::formatTemplate($template, $values),
            self::findCaller() + ['phrase' => $phrase],
        );
    }

    public static function stop(string $template, mixed ...$values): never
    {
        self::note($template, ...$values);
        throw new \Error('The practice portal has no ' . self::formatTemplate($template, $values));
    }

    public static function reportMissingClass(string $class): void
    {
        if (preg_match(self::KERNEL_CLASS, $class) && !PartnerClasses::isPartnerClass($class)) {
            self::$missingClasses[$class] ??= self::findCaller();
        }
    }

    /** Only the ids of Bitrix's own modules contain neither a dot nor an underscore. */
    public static function reportMissingModule(string $id): void
    {
        if (preg_match('/^[a-z0-9]+$/i', $id) && !\Bitrix\Main\Loader::getLocal("modules/$id")) {
            self::note('module {name}', name: $id);
        }
    }

    /** A real portal may lack the module too, so this matters only if the code then aborts. */
    public static function reportAbsentModule(string $id): void
    {
        \Bitrix\Main\Loader::getLocal("modules/$id") || self::printLine("absent $id", self::findCaller());
    }

    /** For a missing file or property, or an unreachable host, PHP only warns and execution continues. */
    public static function inspectWarning(string $message): void
    {
        if ($file = self::findMissingStockFile($message)) {
            self::note($file);
        } elseif (preg_match('/^Undefined property: (([\w\\\\]+)::\$\w+)/', $message, $match)) {
            self::isKernelClass($match[2]) && self::note($match[1]);
        } elseif (preg_match('/getaddrinfo|Network is unreachable/', $message)) {
            self::printLine(
                'lacks the network',
                ['incidental' => true, 'phrase' => self::NETWORK] + self::findCaller(),
            );
        }
    }

    /** Runs code that executes on every request, such as a prolog handler, and marks its gaps as incidental. */
    public static function runAsIncidental(callable $callback): mixed
    {
        [$wasIncidental, self::$isIncidental] = [self::$isIncidental, true];
        try {
            return $callback();
        } finally {
            self::$isIncidental = $wasIncidental;
        }
    }

    /** The tables of an iblock of version 2 exist, but its values are stored with those of version 1. */
    public static function inspectQuery(string $sql): void
    {
        $pattern = '/^\s*(?:SELECT|INSERT|REPLACE|UPDATE)\b.*?\b(b_iblock_element_prop_[sm]\d+)/is';
        if (preg_match($pattern, $sql, $match)) {
            self::note('the full table {name}', name: $match[1]);
        }
    }

    public static function inspectQueryError(string $error, string $sql): void
    {
        if (preg_match("/^Table '(\w+\.(" . self::KERNEL_TABLE . "(_\w+)?)|mysql\.\w+)' doesn't/", $error, $match)) {
            self::note('table {name}', name: $match[2] ?? $match[1]);
        } elseif (str_contains($error, 'errno: 150') && preg_match(self::KERNEL_REFERENCE, $sql, $match)) {
            self::note('table {name}', name: $match[1]);
        } elseif (str_starts_with($error, 'Unknown column') && preg_match(self::PARTIAL_TABLE, $sql, $match)) {
            self::note('the full table {name}', name: $match[0]);
        } elseif (preg_match("/^Unknown collation: '(utf8mb4_0900\w+)/", $error, $match)) {
            self::note("MySQL's collation {name}", name: $match[1]);
        }
    }

    /** A SQL batch returns its errors without throwing, and most installers ignore them. */
    public static function reportBatchError(string $error): void
    {
        self::printLine('batch ' . strtr($error, "\t\r\n", '   '), self::findCaller());
    }

    /** @param array<string, mixed> $values */
    private static function formatTemplate(string $template, array $values): string
    {
        $replacePlaceholder = static fn (array $match): string => (string) ($values[$match[1]] ?? $match[0]);
        return preg_replace_callback('/\{(\w+)\}/', $replacePlaceholder, $template);
    }

    /** Returns the Bitrix file that `$warning` says could not be read, or written because its directory is missing. */
    private static function findMissingStockFile(string $warning): ?string
    {
        $root = preg_quote($_SERVER['DOCUMENT_ROOT'], '~');
        if (!preg_match("~^\w+\($root/+(" . self::STOCK_FILE . ')\): Failed to open .*No such~', $warning, $match)) {
            return null;
        }
        // A partner's module may have an id with no dot.
        $id = $match['module'] ?? '';
        $isPartnerModule = $id !== '' && !ClassLoader::isKernelModule($id)
            && \Bitrix\Main\Loader::getLocal("modules/$id");
        return $isPartnerModule ? null : $match[1];
    }

    private static function isKernelClass(string $class): bool
    {
        $file = class_exists($class, false) ? (string) (new \ReflectionClass($class))->getFileName() : '';
        return preg_match('~/bitrix/modules/([^/]+)/~', $file, $match) && ClassLoader::isKernelModule($match[1]);
    }

    /** @return array{file?: string, line?: int, incidental: bool} the nearest caller outside the kernel */
    private static function findCaller(): array
    {
        $root = "$_SERVER[DOCUMENT_ROOT]/";
        foreach (debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS) as $frame) {
            $file = str_replace($root, '', $frame['file'] ?? '');
            $isKernel = preg_match('~^bitrix/modules/([^/]+)/~', $file, $match)
                && ClassLoader::isKernelModule($match[1]);
            if (!$isKernel && !str_starts_with($file, 'tools/bx/') && is_file($root . $file)) {
                return ['file' => $file, 'line' => $frame['line'], 'incidental' => self::$isIncidental];
            }
        }
        return ['incidental' => self::$isIncidental];
    }

    /** @param array<string, mixed> $origin */
    private static function printLine(string $text, array $origin = []): void
    {
        $details = $origin === [] ? '' : "\t" . json_encode($origin, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_IGNORE);
        file_put_contents('php://stderr', "\n[practice portal] $text$details\n");
    }
}
