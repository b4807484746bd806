<?php

declare(strict_types=1);

namespace Bxshef;

/** The read-only commands. */
final class ReadCommands
{
    public function __construct(private readonly Root $root, private readonly Output $output)
    {
    }

    public function printStatus(string $id): Result
    {
        $isRegistered = $this->fetchRows('SELECT ID FROM b_module WHERE ID = ?', $id) !== [];
        $directory = $this->root->findModuleDirectory($id);
        // Parsed as text: the file is module code, which this process never executes.
        $source = $directory ? (string) @file_get_contents("{$this->root->path}/$directory/install/version.php") : '';
        $version = preg_match('/[\'"]VERSION[\'"]\s*=>\s*[\'"]([^\'"]*)/', $source, $match) ? $match[1] : null;
        $this->output->printLine('registered', $isRegistered ? 'yes' : 'no');
        $this->output->printLine('module-dir', $directory ?? 'none');
        $this->output->printLine('version', $version ?? 'unknown');
        $data = ['registered' => $isRegistered, 'folder' => $directory, 'moduleVersion' => $version];
        return new Result(data: $data);
    }

    public function printChecksums(string $id): void
    {
        $directory = $this->root->findModuleDirectory($id) ?? throw new Refusal('{id} has no directory.', id: $id);
        $absolutePath = "{$this->root->path}/$directory";
        $files = new \RecursiveCallbackFilterIterator(
            new \RecursiveDirectoryIterator($absolutePath, \FilesystemIterator::SKIP_DOTS),
            static fn (\SplFileInfo $file): bool => !in_array($file->getFilename(), ['.git', 'node_modules'], true),
        );
        foreach (new \RecursiveIteratorIterator($files) as $path => $file) {
            $fields = [
                'path' => substr($path, strlen($absolutePath) + 1),
                'sha1' => $file->isFile() ? sha1_file($path) : '',
            ];
            $this->output->printLine('file', "$fields[sha1] $fields[path]", $fields);
        }
    }

    public function printAgents(string $id): void
    {
        foreach ($this->fetchRows('SELECT * FROM b_agent WHERE MODULE_ID = ? ORDER BY ID', $id) as $row) {
            $schedule = "active=$row[ACTIVE] interval=$row[AGENT_INTERVAL] periodic=$row[IS_PERIOD]";
            $this->output->printLine('agent', "$row[NAME] $schedule next=$row[NEXT_EXEC]", ['row' => $row]);
        }
    }

    public function printOptions(string $id): void
    {
        $sql = 'SELECT NAME, VALUE, SITE_ID FROM b_option WHERE MODULE_ID = ? '
            . 'UNION ALL SELECT NAME, VALUE, SITE_ID FROM b_option_site WHERE MODULE_ID = ? ORDER BY NAME, SITE_ID';
        foreach ($this->fetchRows($sql, $id, $id) as $row) {
            $site = $row['SITE_ID'] ? "@$row[SITE_ID]" : '';
            $this->output->printLine('option', "$row[NAME]$site = $row[VALUE]", ['row' => $row]);
        }
    }

    public function printUserField(string $name): void
    {
        foreach ($this->fetchRows('SELECT * FROM b_user_field WHERE FIELD_NAME = ? ORDER BY ID', $name) as $row) {
            $attributes = "type=$row[USER_TYPE_ID] multiple=$row[MULTIPLE] mandatory=$row[MANDATORY]";
            $this->output->printLine('uf', "$row[ENTITY_ID]:$row[FIELD_NAME] $attributes", ['row' => $row]);
        }
    }

    public function runQuery(string $query): Result
    {
        ReadOnlyGuard::checkStatement($query);
        $database = Database::connect($this->root);
        $database->execute('SET SESSION TRANSACTION READ ONLY');
        try {
            foreach ($database->streamRows($query) as $row) {
                $formatCell = static fn (string|int $name, ?string $value): string => "$name=" . ($value ?? 'NULL');
                $this->output->printLine(
                    'row',
                    implode("\t", array_map($formatCell, array_keys($row), $row)),
                    ['row' => $row],
                );
            }
        } catch (\mysqli_sql_exception $error) {
            return Result::createFailure($error->getMessage());
        }
        return new Result();
    }

    /** @return list<array<string, ?string>> */
    private function fetchRows(string $sql, string ...$values): array
    {
        return Database::connect($this->root)->fetchRows($sql, ...$values);
    }
}
