<?php

/**
 * Locks a portal, deploys the helper and keeps the lock until stdin closes, so a killed run cannot leave it locked.
 * bxshef passes this text to `php -r`, since nothing may be written to the portal before these checks.
 */

declare(strict_types=1);

$reportState = static function (string $state, string $detail = ''): void {
    echo json_encode(['version' => 1, 'state' => $state, 'detail' => $detail]), "\n";
    if ($state !== 'held') {
        exit(2);
    }
};

['root' => $root, 'adopt' => $adopt, 'files' => $files] = json_decode((string) fgets(STDIN), true);
$adoptionMarker = "$root/tools/bx-state/adopted.php";

if (PHP_VERSION_ID < 80100) {
    $reportState('old-php', PHP_VERSION);
}
foreach (['mysqli', 'dom', 'mbstring'] as $extension) {
    if (!extension_loaded($extension)) {
        $reportState('no-extension', $extension);
    }
}
if (!is_file("$root/bitrix/modules/main/include/prolog_before.php")) {
    $reportState('no-kernel');
}
foreach (['bitrix', 'local', 'upload', 'tools', 'tools/bx', 'tools/bx-state'] as $directory) {
    if (is_link("$root/$directory")) {
        $reportState('linked', $directory);
    }
}
if (!$adopt && !is_file($adoptionMarker)) {
    $reportState('not-adopted');
}

// Lock the document root itself, which no module can delete. A killed run may take a moment to release it.
$lock = fopen($root, 'r');
for ($remainingRetries = 20; !flock($lock, LOCK_EX | LOCK_NB); $remainingRetries--) {
    if ($remainingRetries === 0) {
        $reportState('busy');
    }
    usleep(50_000);
}

if (!is_file($adoptionMarker)) {
    $files['tools/bx-state/adopted.php'] = "<?php // version 1: bxshef may change and reset this portal.\n";
}
foreach ($files as $name => $content) {
    $file = "$root/$name";
    if (!is_link($file) && @file_get_contents($file) === $content) {
        continue;
    }
    @mkdir(dirname($file), 0755, true);
    @unlink($file);
    if (@file_put_contents($file, $content) === false) {
        $reportState('read-only', $name);
    }
}
$reportState('held');
// If stdin is a socket, a single read times out after default_socket_timeout.
while (!feof(STDIN)) {
    fgets(STDIN);
}
