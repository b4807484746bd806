<?php

declare(strict_types=1);

namespace Bxshef;

// One request to the kernel. The kernel, pages and snippets all expect the global scope, so they are included here.
if (PHP_SAPI !== 'cli') {
    http_response_code(403);
    exit;
}

require __DIR__ . '/autoload.php';

$bxshefRequest = new KernelRequest(unserialize(stream_get_contents(STDIN), ['allowed_classes' => false]));
// The kernel's own handler would print an error without its file and line.
try {
    require $bxshefRequest->prepareEnvironment();
    $bxshefRequest->handleKernelStart();
    match ($bxshefRequest->getAction()) {
        'php' => eval($bxshefRequest->getArgument('code')),
        'render' => require $bxshefRequest->getArgument('file'),
        default => $bxshefRequest->runAction(),
    };
    $bxshefRequest->markFinished();
} catch (\Throwable $bxshefError) {
    $bxshefRequest->recordError($bxshefError);
}
