<?php

declare(strict_types=1);

spl_autoload_register(static function (string $class): void {
    // The stand puts the library at library/money.
    foreach (['Shop\\' => '/src/', 'Acme\\Money\\' => '/library/money/src/'] as $prefix => $directory) {
        $file = __DIR__ . $directory . substr($class, strlen($prefix)) . '.php';
        if (str_starts_with($class, $prefix) && is_file($file)) {
            require $file;
        }
    }
});
