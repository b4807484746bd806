<?php

declare(strict_types=1);

namespace Bxshef;

/** Applies the edits that bxshef computed, to deploy a module's files or to restore a snapshot. */
final class Edits
{
    private ?Database $database = null;
    private SqlDump $dump;
    private readonly DeployedFiles $deployedFiles;

    /** @param Backup|null $backup null on a portal that was created for this run, and holds no user's data */
    public function __construct(private readonly Root $root, private readonly ?Backup $backup)
    {
        $this->deployedFiles = new DeployedFiles($root);
    }

    /** @param list<array<string, mixed>> $edits all are attempted, so that a reset restores as much as possible */
    public function applyEdits(array $edits): Result
    {
        $problems = [];
        foreach ($edits as $edit) {
            try {
                isset($edit['path']) ? $this->editFile($edit) : $this->editTable($edit);
            } catch (Refusal | \mysqli_sql_exception $error) {
                $problems[] = Refusal::getReason($error);
            }
        }
        $this->backup && $this->deployedFiles->saveState();
        $data = $this->backup?->getSummary() ?? [];
        return $problems === []
            ? new Result(data: $data)
            : Result::createFailure(Phrase::join(' ', array_unique($problems)), $data);
    }

    /** @param array<string, mixed> $edit */
    private function editFile(array $edit): void
    {
        $path = stripcslashes($edit['path']);
        if ($this->backup !== null && !in_array($edit['do'], ['directory', 'link'], true)) {
            $this->backUpPath($path, isRemoval: $edit['do'] === 'remove');
            $edit['do'] === 'write' && $this->deployedFiles->addFile($path, base64_decode($edit['base64']));
        }
        match ($edit['do']) {
            'remove' => $this->root->removePath($path),
            'directory' => $this->root->createDirectory($path, $edit['mode'] ?? null),
            'write' => $this->root->writeFile($path, base64_decode($edit['base64']), $edit['mode']),
            'restore' => $this->root->writeFile(
                $path,
                (new State($this->root))->readEntry($edit['hash'])
                    ?? throw new Refusal('No copy of {path} was kept.', path: $path),
                $edit['mode'],
            ),
            'link' => @symlink(hex2bin($edit['hex']), $this->root->resolvePath($path))
                ?: throw new Refusal('Cannot make the link {path}.', path: $path),
        };
    }

    private function backUpPath(string $path, bool $isRemoval): void
    {
        if (!$this->deployedFiles->isDisposable($path)) {
            $isRemoval ? $this->backup->movePath($path) : $this->backup->copyFile($path);
        }
    }

    /** @param array<string, mixed> $edit */
    private function editTable(array $edit): void
    {
        if ($this->database === null) {
            $this->database = Database::connect($this->root);
            $this->database->execute('SET SESSION foreign_key_checks = 0');
            $this->dump = new SqlDump($this->database);
        }
        $table = Database::quoteName($edit['table']);
        $formatCells = fn (string $operator, string $separator): string => implode($separator, array_map(
            fn (string|int $column, string|array|null $value): string => Database::quoteName($column) . " $operator "
                . $this->database->quoteValue(is_array($value) ? hex2bin($value['hex']) : $value),
            array_keys($edit['row']),
            $edit['row'],
        ));
        $name = $edit['table'];
        match ($edit['do']) {
            'drop-table' => $this->backup?->saveStatements("table $name", $this->dump->dumpTable($name)),
            'drop-column' => $this->backup
                ?->saveStatements("column $name.$edit[column]", $this->dump->dumpColumn($name, $edit['column'])),
            'delete-row' => $this->backup?->saveStatements(
                "rows $name",
                $this->dump->dumpRows($name, $formatCells('<=>', ' AND ') . ' LIMIT 1'),
            ),
            'drop-key' => $this->backup
                ?->saveStatements("key $name.$edit[name]", [$this->dump->dumpKey($name, $edit['name'])]),
            'drop-trigger' => $this->backup
                ?->saveStatements("trigger $name.$edit[name]", [$this->dump->dumpTrigger($edit['name'])]),
            'insert-row' => null,
        };
        $this->database->execute(match ($edit['do']) {
            'drop-table' => 'DROP ' . ($this->isView($edit['table']) ? 'VIEW' : 'TABLE') . " $table",
            'drop-column' => "ALTER TABLE $table DROP COLUMN " . Database::quoteName($edit['column']),
            'drop-key' => "ALTER TABLE $table DROP KEY " . Database::quoteName($edit['name']),
            'drop-trigger' => 'DROP TRIGGER ' . Database::quoteName($edit['name']),
            'delete-row' => "DELETE FROM $table WHERE {$formatCells('<=>', ' AND ')} LIMIT 1",
            'insert-row' => "INSERT INTO $table SET {$formatCells('=', ', ')}",
        });
    }

    private function isView(string $name): bool
    {
        $sql = 'SELECT 1 FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?';
        return $this->database->fetchRows($sql, $name) !== [];
    }
}
