<?php

declare(strict_types=1);

require __DIR__ . '/../autoload.php';

function expect(string $what, mixed $actual, mixed $expected): void
{
    if ($actual !== $expected) {
        echo "not ok: $what is ", json_encode($actual), "\n";
        exit(1);
    }
    echo "ok: $what\n";
}
