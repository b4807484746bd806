<?php

declare(strict_types=1);

namespace Bxshef;

/** Streams the portal's state. It starts no kernel, so it fires no handler and changes nothing that it reports. */
final class Snapshot
{
    private const CACHES = [
        'bitrix/cache', 'bitrix/managed_cache', 'bitrix/stack_cache', 'bitrix/html_pages', 'upload/resize_cache',
    ];
    private const HELPER_PATHS = ['tools/bx.php', 'tools/bx', State::DIRECTORY, Backup::DIRECTORY];
    private const DEFAULT_ROW_TABLES = ['b_module', 'b_option', 'b_option_site', 'b_agent', 'b_module_to_module'];

    public function __construct(private readonly Root $root, private readonly Output $output)
    {
    }

    /** @param array{since?: int, skip?: list<string>, keep?: list<string>, copy?: bool, rows?: list<string>} $input */
    public function streamState(array $input): Result
    {
        // File system timestamps can lag slightly behind time().
        $since = $input['since'] ?? time() - 1;
        $shouldCopy = $input['copy'] ?? false;
        $this->streamTables(Database::connect($this->root, $shouldCopy), $input['rows'] ?? self::DEFAULT_ROW_TABLES);
        $skip = [...self::CACHES, ...self::HELPER_PATHS, ...$input['skip'] ?? []];
        $copies = $shouldCopy ? new State($this->root) : null;
        (new FileWalk($this->root, $this->output, $since, $skip, $input['keep'] ?? [], $copies))->walkDirectory();
        return new Result(data: ['since' => $since]);
    }

    /** @param list<string> $rowTables */
    private function streamTables(Database $database, array $rowTables): void
    {
        $tables = [];
        $sql = 'SELECT TABLE_NAME t, COLUMN_NAME c, COLUMN_TYPE type, IS_NULLABLE nullable, COLUMN_KEY role '
            . 'FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() ORDER BY TABLE_NAME, ORDINAL_POSITION';
        foreach ($database->streamRows($sql) as $column) {
            $tables[$column['t']][] = [
                'name' => $column['c'],
                'type' => $column['type'] . ($column['nullable'] === 'NO' ? ' not null' : ''),
                'key' => $column['role'] === 'PRI',
            ];
        }
        $objects = [];
        $sql = "SELECT DISTINCT TABLE_NAME t, 'key' kind, INDEX_NAME name FROM information_schema.STATISTICS "
            . "WHERE TABLE_SCHEMA = DATABASE() UNION ALL SELECT EVENT_OBJECT_TABLE, 'trigger', TRIGGER_NAME "
            . 'FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = DATABASE()';
        foreach ($database->streamRows($sql) as $object) {
            $objects[$object['t']][] = ['kind' => $object['kind'], 'name' => $object['name']];
        }
        foreach ($tables as $name => $columns) {
            $record = ['type' => 'table', 'name' => (string) $name, 'columns' => $columns];
            $record['objects'] = $objects[$name] ?? [];
            if (in_array($record['name'], $rowTables, true)) {
                $record['rows'] = [];
                foreach ($database->streamRows('SELECT * FROM ' . Database::quoteName($name)) as $row) {
                    $record['rows'][] = (object) array_map(self::encodeCell(...), $row);
                }
            }
            $this->output->printRecord($record);
        }
    }

    /** @return string|array{hex: string}|null */
    private static function encodeCell(?string $value): string|array|null
    {
        return $value === null || preg_match('//u', $value) ? $value : ['hex' => bin2hex($value)];
    }
}
