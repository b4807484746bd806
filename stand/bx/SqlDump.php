<?php

declare(strict_types=1);

namespace Bxshef;

/** Generates the SQL statements that recreate a table, a column or rows. */
final class SqlDump
{
    /** @var array<string, array<string, array<string, ?string>>> rows of SHOW COLUMNS, by table and column */
    private array $columns = [];

    public function __construct(private readonly Database $database)
    {
    }

    /** @return \Generator<string> */
    public function dumpTable(string $table): \Generator
    {
        $definition = $this->database->fetchRows('SHOW CREATE TABLE ' . Database::quoteName($table))[0];
        yield $definition['Create Table'] ?? self::removeDefiner($definition['Create View']);
        if (isset($definition['Create View'])) {
            return;
        }
        yield from $this->dumpRows($table, 'TRUE');
        $sql = 'SELECT TRIGGER_NAME FROM information_schema.TRIGGERS '
            . 'WHERE EVENT_OBJECT_SCHEMA = DATABASE() AND EVENT_OBJECT_TABLE = ?';
        foreach (array_column($this->database->fetchRows($sql, $table), 'TRIGGER_NAME') as $trigger) {
            yield $this->dumpTrigger($trigger);
        }
    }

    public function dumpTrigger(string $trigger): string
    {
        $source = $this->database->fetchRows('SHOW CREATE TRIGGER ' . Database::quoteName($trigger))[0];
        $statement = self::removeDefiner($source['SQL Original Statement']);
        // The command-line client splits a compound statement at its semicolons unless the delimiter is changed.
        return str_contains($statement, ';') ? "DELIMITER ;;\n$statement;;\nDELIMITER " : $statement;
    }

    public function dumpKey(string $table, string $key): string
    {
        $pattern = $key === 'PRIMARY' ? 'PRIMARY KEY' : '(?:\w+ )?KEY ' . preg_quote(Database::quoteName($key), '/');
        return 'ALTER TABLE ' . Database::quoteName($table) . ' ADD ' . $this->findDefinition($table, $key, $pattern);
    }

    /** @return \Generator<string> */
    public function dumpColumn(string $table, string $column): \Generator
    {
        [$quotedTable, $quotedColumn] = [Database::quoteName($table), Database::quoteName($column)];
        $definition = $this->findDefinition($table, $column, preg_quote($quotedColumn, '/'));
        yield "ALTER TABLE $quotedTable ADD COLUMN $definition";
        unset($this->columns[$table]);
        $columns = $this->getStoredColumns($table);
        if (!isset($columns[$column])) {
            return;
        }
        $otherColumns = array_diff_key($columns, [$column => true]);
        $key = array_filter($otherColumns, static fn (array $info): bool => $info['Key'] === 'PRI') ?: $otherColumns;
        foreach ($this->database->streamRows("SELECT * FROM $quotedTable") as $row) {
            $assignment = $this->formatCells([$column => $columns[$column]], $row, '=', ', ');
            yield "UPDATE $quotedTable SET $assignment WHERE " . $this->formatCells($key, $row, '<=>', ' AND ');
        }
        unset($this->columns[$table]);
    }

    /** @return \Generator<string> */
    public function dumpRows(string $table, string $condition): \Generator
    {
        [$quotedTable, $columns] = [Database::quoteName($table), $this->getStoredColumns($table)];
        foreach ($this->database->streamRows("SELECT * FROM $quotedTable WHERE $condition") as $row) {
            yield "REPLACE INTO $quotedTable SET " . $this->formatCells($columns, $row, '=', ', ');
        }
    }

    /** Returns the line of SHOW CREATE TABLE that starts with `$pattern`, which defines the column or key `$name`. */
    private function findDefinition(string $table, string $name, string $pattern): string
    {
        $row = $this->database->fetchRows('SHOW CREATE TABLE ' . Database::quoteName($table))[0];
        return preg_match("/^ +($pattern .*?),?$/m", $row['Create Table'] ?? '', $match)
            ? $match[1]
            : throw new Refusal('Cannot move {path} into the backup.', path: "$table.$name");
    }

    /** Only a privileged account may name a definer, and it may not exist where the dump is loaded. */
    private static function removeDefiner(string $statement): string
    {
        return preg_replace('/ DEFINER=`[^`]*`(@`[^`]*`)?/', '', $statement, 1);
    }

    /** @return array<string, array<string, ?string>> without generated columns, which accept no value */
    private function getStoredColumns(string $table): array
    {
        return $this->columns[$table] ??= array_filter(
            array_column($this->database->fetchRows('SHOW COLUMNS FROM ' . Database::quoteName($table)), null, 'Field'),
            static fn (array $column): bool => !preg_match('/(VIRTUAL|STORED) GENERATED/', $column['Extra']),
        );
    }

    /**
     * @param array<string, array<string, ?string>> $columns
     * @param array<string, ?string> $row
     */
    private function formatCells(array $columns, array $row, string $operator, string $separator): string
    {
        $cells = [];
        foreach (array_intersect_key($row, $columns) as $name => $value) {
            // The driver returns a BIT value as a decimal number, which quotes would turn into its digits' bytes.
            $isBit = $value !== null && str_starts_with($columns[$name]['Type'], 'bit(');
            $cells[] = Database::quoteName($name) . " $operator "
                . ($isBit ? $value : $this->database->quoteValue($value));
        }
        return implode($separator, $cells);
    }
}
