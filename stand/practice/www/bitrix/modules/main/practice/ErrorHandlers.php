<?php

namespace Practice;

use Bitrix\Main\Config\Configuration;

/** As on a real portal, a failure ends with a bare die: the status is 0 and later shutdown functions are skipped. */
final class ErrorHandlers
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    public static function registerHandlers(): void
    {
        error_reporting(self::FATAL);
        set_exception_handler(static fn (\Throwable $error): never => die("[error] {$error->getMessage()}"));
        register_shutdown_function(static function (): void {
            if ((error_get_last()['type'] ?? 0) & self::FATAL) {
                die('[error] The script has failed.');
            }
        });
        $typeMask = Configuration::getValue('exception_handling')['exception_errors_types'] ?? 0;
        set_error_handler(static function (int $type, string $message, string $file, int $line) use ($typeMask): bool {
            Gaps::inspectWarning($message);
            return $type & $typeMask ? throw new \ErrorException($message, 0, $type, $file, $line) : false;
        });
    }
}
