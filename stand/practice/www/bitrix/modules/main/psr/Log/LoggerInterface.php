<?php

namespace Psr\Log;

/** With no return types, a logger written for any version of PSR-3 fits. */
interface LoggerInterface
{
    /** @return void */
    public function emergency(string|\Stringable $message, array $context = []);

    /** @return void */
    public function alert(string|\Stringable $message, array $context = []);

    /** @return void */
    public function critical(string|\Stringable $message, array $context = []);

    /** @return void */
    public function error(string|\Stringable $message, array $context = []);

    /** @return void */
    public function warning(string|\Stringable $message, array $context = []);

    /** @return void */
    public function notice(string|\Stringable $message, array $context = []);

    /** @return void */
    public function info(string|\Stringable $message, array $context = []);

    /** @return void */
    public function debug(string|\Stringable $message, array $context = []);

    /** @return void */
    public function log(mixed $level, string|\Stringable $message, array $context = []);
}
