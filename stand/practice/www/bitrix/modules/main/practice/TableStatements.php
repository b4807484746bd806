<?php

namespace Practice;

use Bitrix\Main\ORM\Fields\ScalarField;
use Practice\Orm\FieldFactory;

/** The methods of a connection that read and change the structure of tables. */
trait TableStatements
{
    /** @var array<string, array<string, ScalarField>> emptied by any statement that may change a table */
    private array $tableFields = [];

    public function isTableExists(string $tableName): bool
    {
        $name = $this->getSqlHelper()->convertToDbString($tableName);
        $tables = 'information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()';
        $exists = $this->queryScalar("SELECT 1 FROM $tables AND TABLE_NAME = $name") !== null;
        // An installer may detect a module by checking for its table.
        if (!$exists && preg_match('/^b_(crm|sale|catalog|tasks|im|disk|calendar|forum|blog)(_|$)/', $tableName, $id)) {
            Gaps::reportAbsentModule($id[1]);
        }
        return $exists;
    }

    /** @return array<string, ScalarField> */
    public function getTableFields(string $tableName): array
    {
        return $this->tableFields[$tableName] ??= array_map(
            FieldFactory::fromColumn(...),
            array_column($this->query("SHOW COLUMNS FROM {$this->quoteNames($tableName)}")->fetchAll(), null, 'Field'),
        );
    }

    public function getTableField(string $tableName, string $columnName): ?ScalarField
    {
        return $this->getTableFields($tableName)[$columnName] ?? null;
    }

    /** @param array<string, ScalarField> $fields */
    public function createTable(string $tableName, array $fields, array $primary = [], array $autoincrement = []): void
    {
        $columns = $key = [];
        foreach ($fields as $name => $field) {
            $isAutoIncrement = $field->isAutocomplete() || in_array($name, $autoincrement, true);
            $columns[] = "{$this->quoteNames($field->getColumnName())} {$field->getColumnType()}"
                . ($field->isNullable() ? '' : ' NOT NULL') . ($isAutoIncrement ? ' AUTO_INCREMENT' : '');
            ($field->isPrimary() || in_array($name, $primary, true)) && $key[] = $field->getColumnName();
        }
        $key && $columns[] = "PRIMARY KEY ({$this->quoteNames($key)})";
        $this->query("CREATE TABLE {$this->quoteNames($tableName)} (" . implode(', ', $columns) . ')');
    }

    public function createIndex(
        string $tableName,
        string $indexName,
        string|array $columnNames,
        mixed $columnLengths = null,
        ?string $indexType = null,
    ): void {
        // The documentation swaps the first two arguments relative to modules' usage, and has a flag as the fourth.
        if (!$this->isTableExists($tableName) && $this->isTableExists($indexName)) {
            Gaps::stop("Connection::createIndex with the index's name first");
        }
        $renderIndexColumn = fn (string $name): string => $this->quoteNames($name)
            . (isset($columnLengths[$name]) ? '(' . (int) $columnLengths[$name] . ')' : '');
        $type = $columnLengths === true ? self::INDEX_UNIQUE : strtoupper((string) $indexType);
        $columns = implode(', ', array_map($renderIndexColumn, (array) $columnNames));
        $this->query(
            "CREATE $type INDEX {$this->quoteNames($indexName)} ON {$this->quoteNames($tableName)} ($columns)",
        );
    }

    public function isIndexExists(string $tableName, array $columns): bool
    {
        $indexes = [];
        foreach ($this->query("SHOW INDEX FROM {$this->quoteNames($tableName)}") as $row) {
            $indexes[$row['Key_name']][] = $row['Column_name'];
        }
        $startsWithColumns = static fn (array $index): bool =>
            array_slice($index, 0, count($columns)) === array_values($columns);
        return array_filter($indexes, $startsWithColumns) !== [];
    }

    public function createPrimaryIndex(string $tableName, string|array $columnNames): void
    {
        $this->query("ALTER TABLE {$this->quoteNames($tableName)} ADD PRIMARY KEY ({$this->quoteNames($columnNames)})");
    }

    public function dropColumn(string $tableName, string $columnName): void
    {
        $this->query("ALTER TABLE {$this->quoteNames($tableName)} DROP {$this->quoteNames($columnName)}");
    }

    public function renameTable(string $currentName, string $newName): void
    {
        $this->query("RENAME TABLE {$this->quoteNames($currentName)} TO {$this->quoteNames($newName)}");
    }

    public function dropTable(string $tableName): void
    {
        $this->query("DROP TABLE {$this->quoteNames($tableName)}");
    }

    public function truncateTable(string $tableName): void
    {
        $this->query("TRUNCATE TABLE {$this->quoteNames($tableName)}");
    }

    private function quoteNames(string|array $names): string
    {
        return implode(', ', array_map($this->getSqlHelper()->quote(...), (array) $names));
    }
}
