<?php

/** The stand's helper on a Bitrix24 portal: php tools/bx.php [--json] [--timeout SECONDS] COMMAND [ARGUMENT] */

declare(strict_types=1);

// This file sits in the document root, where a web server would run it for anybody.
if (PHP_SAPI !== 'cli') {
    http_response_code(403);
    exit('bx.php runs only from the command line.');
}
if (PHP_VERSION_ID < 80100) {
    fwrite(STDERR, 'bx.php needs PHP 8.1 or later; this is ' . PHP_VERSION . ".\n");
    exit(2);
}

require __DIR__ . '/bx/autoload.php';

exit(Bxshef\Cli::main(array_slice($argv, 1), getenv('BX_DOCROOT') ?: dirname(__DIR__)));
