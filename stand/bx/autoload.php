<?php

declare(strict_types=1);

namespace Bxshef;

spl_autoload_register(static function (string $class): void {
    if (preg_match('/^Bxshef\\\\(\w+)$/', $class, $match) && is_file(__DIR__ . "/$match[1].php")) {
        require __DIR__ . "/$match[1].php";
    }
});
