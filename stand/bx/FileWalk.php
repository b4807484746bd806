<?php

declare(strict_types=1);

namespace Bxshef;

/**
 * Emits one record per directory, whose `entries` is "name/signature/name/signature…". A signature is one of
 * `d:mode`, `l:target in hex`, `o:mode` (a pipe or socket), `f:mode:size:ctime` and `h:mode:size:hash`.
 *
 * A program cannot reset ctime, so it reveals every edit except one made in the same second as the previous one. Files
 * changed at or after `$since` are therefore identified by a content hash, as are those that `$keep` matches.
 */
final class FileWalk
{
    private const MAX_COPY_BYTES = 512 * 1024;
    private const TYPE_BITS = 0170000;
    private const FILE = 0100000;
    private const DIRECTORY = 0040000;

    /** @var array<string, list<string>> names to exclude, by directory */
    private array $skippedNames = [];
    /** @var array<string, int> */
    private readonly array $keepPatterns;

    /**
     * @param list<string> $skip
     * @param list<string> $keep each a file, `directory/*` for its files, or `directory/**` for all descendants
     */
    public function __construct(
        private readonly Root $root,
        private readonly Output $output,
        private readonly int $since,
        array $skip,
        array $keep,
        private readonly ?State $copies,
    ) {
        foreach ($skip as $path) {
            $this->skippedNames[str_contains($path, '/') ? dirname($path) . '/' : ''][] = basename($path);
        }
        $this->keepPatterns = array_flip($keep);
    }

    /** @param string $prefix a directory path with a trailing slash, or '' for the document root */
    public function walkDirectory(string $prefix = '', bool $keepAll = false): void
    {
        $directory = "{$this->root->path}/$prefix";
        $keepAll = $keepAll || isset($this->keepPatterns["$prefix**"]);
        $keepFiles = $keepAll || isset($this->keepPatterns["$prefix*"]);
        $names = array_diff(
            @scandir($directory, SCANDIR_SORT_NONE) ?: [],
            ['.', '..'],
            $this->skippedNames[$prefix] ?? [],
        );
        sort($names, SORT_STRING);
        $entries = $subdirectories = [];
        foreach ($names as $name) {
            // One system call serves all of these, through PHP's stat cache; lstat() would build an array each time.
            $path = $directory . $name;
            if (is_link($path)) {
                $entries[] = "$name/l:" . bin2hex((string) @readlink($path));
                continue;
            }
            $mode = @fileperms($path);
            $type = $mode & self::TYPE_BITS;
            $permissions = $mode & 07777;
            if ($type === self::FILE) {
                $size = filesize($path);
                $ctime = filectime($path);
                $isKept = $size <= self::MAX_COPY_BYTES && ($keepFiles || isset($this->keepPatterns[$prefix . $name]));
                $hash = $isKept || $ctime >= $this->since ? $this->hashFile($path, $size) : false;
                $entries[] = $hash ? "$name/h:$permissions:$size:$hash" : "$name/f:$permissions:$size:$ctime";
            } elseif ($type === self::DIRECTORY) {
                $entries[] = "$name/d:$permissions";
                $subdirectories[] = $name;
            } elseif ($mode !== false) {
                $entries[] = "$name/o:$permissions";
            }
        }
        $path = self::escapeNames(rtrim($prefix, '/'));
        $this->output->printRecord([
            'type' => 'folder',
            'path' => $path,
            'entries' => self::escapeNames(implode('/', $entries)),
        ]);
        foreach ($subdirectories as $name) {
            $this->walkDirectory("$prefix$name/", $keepAll);
        }
    }

    private function hashFile(string $path, int $size): string|false
    {
        $hash = @hash_file('xxh128', $path);
        if ($hash && $size <= self::MAX_COPY_BYTES && $this->copies?->hasEntry($hash) === false) {
            $this->copies->writeEntry($hash, (string) file_get_contents($path));
        }
        return $hash;
    }

    /** JSON cannot represent a Windows-1251 name, so its bytes become C escapes, which stripcslashes() decodes. */
    private static function escapeNames(string $names): string
    {
        if (!str_contains($names, '\\') && preg_match('//u', $names)) {
            return $names;
        }
        $escapeName = static fn (string $name): string =>
            addcslashes($name, preg_match('//u', $name) ? '\\' : "\\\200..\377");
        return implode('/', array_map($escapeName, explode('/', $names)));
    }
}
