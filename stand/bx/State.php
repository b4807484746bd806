<?php

declare(strict_types=1);

namespace Bxshef;

/** The state that a run stores on the portal, so that it or the next run can undo its changes. */
final class State
{
    public const DIRECTORY = 'tools/bx-state';
    private const RUN_DIRECTORY = self::DIRECTORY . '/run';
    /** This file name is part of the stored format: a later run must find an interrupted run's restore point. */
    private const RESTORE_POINT = 'journal';
    /** The copies contain passwords and are in the document root, so a web server must serve none of their content. */
    private const GUARD_HEADER = '<?php exit; __halt_compiler();';

    public function __construct(private readonly Root $root)
    {
    }

    public function readEntry(string $name): ?string
    {
        $content = @file_get_contents($this->root->resolvePath(self::getEntryPath($name)));
        return $content === false ? null : substr($content, strlen(self::GUARD_HEADER));
    }

    public function hasEntry(string $name): bool
    {
        return is_file($this->root->resolvePath(self::getEntryPath($name)));
    }

    public function writeEntry(string $name, string $content): void
    {
        $this->root->writeFile(self::getEntryPath($name), self::GUARD_HEADER . $content, 0600);
    }

    /** @param array{write?: string, clear?: bool} $input */
    public function handleRestorePoint(array $input): Result
    {
        if (isset($input['write'])) {
            $this->writeEntry(self::RESTORE_POINT, $input['write']);
            return new Result();
        }
        if ($input['clear'] ?? false) {
            // Delete the restore point first: it is unusable without its file copies.
            $this->root->removePath(self::getEntryPath(self::RESTORE_POINT));
            $this->root->removePath(self::RUN_DIRECTORY);
        }
        return new Result(data: ['stored' => $this->readEntry(self::RESTORE_POINT)]);
    }

    private static function getEntryPath(string $name): string
    {
        return self::RUN_DIRECTORY . "/$name.php";
    }
}
