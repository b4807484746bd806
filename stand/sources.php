<?php

/**
 * Streams a portal's modules, components and PHP sources as JSON lines, for `stand index`. bxshef passes this text to
 * `php -r`. It writes nothing, starts no kernel and opens no database, so any portal may be read.
 */

declare(strict_types=1);

$root = $argv[1];
$printRecord = static function (array $record): void {
    echo json_encode($record, JSON_UNESCAPED_SLASHES | JSON_INVALID_UTF8_SUBSTITUTE), "\n";
};
// An index that silently lacks a class would report a correct skill as wrong.
set_error_handler(static fn (int $type, string $message): never => throw new ErrorException($message));
/**
 * Excludes language files, tests, browser scripts and the files that an installer copies elsewhere. In lib, every
 * directory is a namespace. A symlink is followed unless it points to one of its own ancestors.
 */
$shouldIndex = static function (SplFileInfo $file, string $path): bool {
    if (!$file->isDir()) {
        return $file->isFile() && $file->getExtension() === 'php';
    }
    for ($parent = dirname($path); $file->isLink() && $parent !== dirname($parent); $parent = dirname($parent)) {
        if (str_starts_with(realpath($parent) . '/', rtrim($file->getRealPath(), '/') . '/')) {
            return false;
        }
    }
    $isNamespace = preg_match('~/(bitrix|local)/modules/[^/]+/lib/~', $path);
    return !preg_match($isNamespace ? '~/\.[^/]*$~' : '~/(\.[^/]*|lang|tests?|node_modules|install/[^/]+)$~', $path);
};
$readSource = static fn (string $file): string => filesize($file) <= 32 * 1024 * 1024
    ? file_get_contents($file)
    : throw new Exception("$file exceeds the limit of 32 MB");
$listSubdirectories = static fn (string $directory): array => array_values(array_filter(
    is_dir("$root/$directory") ? scandir("$root/$directory") : [],
    static fn (string $name): bool => $name[0] !== '.' && is_dir("$root/$directory/$name"),
));
$readVersion = static function (string $directory) use ($root, $readSource): string {
    foreach (['install/version.php', 'classes/general/version.php'] as $name) {
        $source = is_file("$root/$directory/$name") ? $readSource("$root/$directory/$name") : '';
        if (preg_match('/[\'"](?:SM_)?VERSION[\'"]\s*(?:=>|,)\s*[\'"]([^\'"]*)/', $source, $match)) {
            return $match[1];
        }
    }
    return '';
};

try {
    is_file("$root/bitrix/modules/main/include/prolog_before.php") || throw new Exception("$root has no Bitrix kernel");
    $modules = [];
    // As in the kernel, a module in local shadows the one in bitrix.
    foreach (['bitrix', 'local'] as $baseDirectory) {
        foreach ($listSubdirectories("$baseDirectory/modules") as $id) {
            $modules[$id] = "$baseDirectory/modules/$id";
        }
        foreach ($listSubdirectories("$baseDirectory/components") as $vendor) {
            foreach ($listSubdirectories("$baseDirectory/components/$vendor") as $name) {
                $printRecord(['type' => 'component', 'name' => "$vendor:$name"]);
            }
        }
    }
    foreach ($modules as $id => $directory) {
        $printRecord(['type' => 'module', 'id' => (string) $id, 'version' => $readVersion($directory)]);
        $flags = FilesystemIterator::SKIP_DOTS | FilesystemIterator::FOLLOW_SYMLINKS;
        $entries = new RecursiveDirectoryIterator("$root/$directory", $flags);
        $iterator = new RecursiveIteratorIterator(new RecursiveCallbackFilterIterator($entries, $shouldIndex));
        $files = array_filter(array_keys(iterator_to_array($iterator)), 'is_file');
        sort($files);
        foreach ($files as $file) {
            $path = substr($file, strlen($root) + 1);
            $printRecord(['type' => 'source', 'path' => $path, 'base64' => base64_encode($readSource($file))]);
        }
    }
    $printRecord(['type' => 'end']);
} catch (Throwable $error) {
    $printRecord(['type' => 'end', 'problem' => $error->getMessage()]);
}
