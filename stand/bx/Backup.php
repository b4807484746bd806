<?php

declare(strict_types=1);

namespace Bxshef;

/**
 * Saves what an edit would delete or overwrite. Every method throws if saving fails, so the edit is skipped.
 * The directory is in the document root, the only writable location, so its name is random and its mode is 0700.
 */
final class Backup
{
    public const DIRECTORY = 'tools/bx-backups';
    /** An SQL comment, and a PHP statement that keeps a web server from serving the rest of the file. */
    private const SQL_HEADER = "-- <?php exit; __halt_compiler();\n"
        . "SET NAMES utf8mb4, foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO';\n";

    private ?string $directory = null;
    /** @var array<string, true> */
    private array $entries = [];

    public function __construct(private readonly Root $root)
    {
    }

    /** @return array{backup?: array{directory: string, entries: list<string>}} empty if nothing was saved */
    public function getSummary(): array
    {
        return $this->entries === []
            ? []
            : ['backup' => ['directory' => $this->directory, 'entries' => array_keys($this->entries)]];
    }

    public function movePath(string $path): void
    {
        $source = $this->root->resolvePath($path);
        if (!file_exists($source) && !is_link($source)) {
            return;
        }
        if (!self::moveTree($source, $this->prepareDestination($path))) {
            throw new Refusal('Cannot move {path} into the backup.', path: $path);
        }
        $this->addEntry($path);
    }

    public function copyFile(string $path): void
    {
        $source = $this->root->resolvePath($path);
        if (!is_file($source) && !is_link($source)) {
            return;
        }
        if (!self::copyEntry($source, $this->prepareDestination($path))) {
            throw new Refusal('Cannot move {path} into the backup.', path: $path);
        }
        $this->addEntry($path);
    }

    /** @param iterable<string> $statements SQL statements that recreate the data that `$entry` names */
    public function saveStatements(string $entry, iterable $statements): void
    {
        $file = $this->getDirectory() . '/database.sql.php';
        is_file($file) || self::appendText($file, self::SQL_HEADER);
        $buffer = '';
        foreach ($statements as $statement) {
            $buffer .= "$statement;\n";
            if (strlen($buffer) >= 1024 * 1024) {
                self::appendText($file, $buffer);
                $buffer = '';
            }
        }
        self::appendText($file, $buffer);
        $this->addEntry($entry);
    }

    private function addEntry(string $entry): void
    {
        if (!isset($this->entries[$entry])) {
            $this->entries[$entry] = true;
            self::appendText($this->getDirectory() . '/contents.txt', addcslashes($entry, "\0..\37") . "\n");
        }
    }

    /** Creates the directory on first use, and returns its absolute path. */
    private function getDirectory(): string
    {
        if ($this->directory === null) {
            $directory = self::DIRECTORY . '/' . gmdate('Ymd-His-') . bin2hex(random_bytes(16));
            $this->root->createDirectory($directory, 0700);
            $this->root->writeFile(self::DIRECTORY . '/.htaccess', "Require all denied\n");
            $this->root->writeFile(self::DIRECTORY . '/.gitignore', "*\n");
            $this->root->writeFile(self::DIRECTORY . '/index.html', '');
            $this->directory = $directory;
        }
        return $this->root->resolvePath($this->directory);
    }

    private function prepareDestination(string $path): string
    {
        $destination = $this->getDirectory() . "/files/$path";
        @mkdir(dirname($destination), 0755, true);
        return $destination;
    }

    private static function moveTree(string $source, string $destination): bool
    {
        if (is_link($source)) {
            return self::copyEntry($source, $destination) && @unlink($source);
        }
        if (!is_dir($source)) {
            return @rename($source, $destination);
        }
        is_writable($source) && is_readable($source) || @chmod($source, 0700);
        if (@rename($source, $destination)) {
            return true;
        }
        // PHP renames a file across file systems, but not a directory.
        $isMoved = @mkdir($destination);
        foreach (array_diff(@scandir($source) ?: [], ['.', '..']) as $name) {
            $isMoved = $isMoved && self::moveTree("$source/$name", "$destination/$name");
        }
        return $isMoved && @rmdir($source);
    }

    private static function copyEntry(string $source, string $destination): bool
    {
        if (is_link($source)) {
            return @symlink((string) readlink($source), $destination);
        }
        $mode = fileperms($source) & 0777;
        is_readable($source) || @chmod($source, $mode | 0400);
        return @copy($source, $destination) && @chmod($destination, $mode | 0400);
    }

    private static function appendText(string $file, string $text): void
    {
        if (@file_put_contents($file, $text, FILE_APPEND) !== strlen($text)) {
            throw new Refusal('Cannot write {path}.', path: $file);
        }
    }
}
