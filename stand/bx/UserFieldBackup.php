<?php

declare(strict_types=1);

namespace Bxshef;

/** Saves what the kernel deletes together with a user field: its values, its labels and its list items. */
final class UserFieldBackup
{
    public function __construct(
        private readonly Database $database,
        private readonly SqlDump $dump,
        private readonly Backup $backup,
    ) {
    }

    /** @param list<array<string, ?string>> $fields the rows of b_user_field that are about to be deleted */
    public function saveFields(array $fields): void
    {
        $fieldsByEntity = [];
        foreach ($fields as $field) {
            $fieldsByEntity[strtolower($field['ENTITY_ID'])][] = $field;
            $this->saveRows('b_user_field_lang', 'USER_FIELD_ID = ' . (int) $field['ID']);
            $this->saveRows('b_user_field_enum', 'USER_FIELD_ID = ' . (int) $field['ID']);
        }
        foreach ($fieldsByEntity as $entity => $entityFields) {
            $this->saveValues((string) $entity, $entityFields);
        }
    }

    /** @param list<array<string, ?string>> $fields */
    private function saveValues(string $entity, array $fields): void
    {
        $highloadTable = $this->findHighloadTable($entity);
        $allFields = $this->database->fetchRows('SELECT ID FROM b_user_field WHERE ENTITY_ID = ?', $entity);
        if ($highloadTable === null && count($allFields) === count($fields)) {
            // Both value tables are dropped with the entity's last field.
            $this->saveTable("b_uts_$entity");
            $this->saveTable("b_utm_$entity");
            return;
        }
        foreach ($fields as ['ID' => $id, 'FIELD_NAME' => $column]) {
            $this->saveColumn($highloadTable ?? "b_uts_$entity", $column);
            // The values of a multiple field are also stored one per row.
            $highloadTable === null
                ? $this->saveRows("b_utm_$entity", 'FIELD_ID = ' . (int) $id)
                : $this->saveTable($highloadTable . '_' . strtolower($column));
        }
    }

    /** Returns null if `$entity` is not a highload block. */
    private function findHighloadTable(string $entity): ?string
    {
        if (!preg_match('/^hlblock_(\d+)$/', $entity, $match) || !$this->database->hasTable('b_hlblock_entity')) {
            return null;
        }
        $rows = $this->database->fetchRows('SELECT TABLE_NAME FROM b_hlblock_entity WHERE ID = ?', $match[1]);
        return $rows[0]['TABLE_NAME'] ?? null;
    }

    private function saveTable(string $table): void
    {
        if ($this->database->hasTable($table)) {
            $this->backup->saveStatements("table $table", $this->dump->dumpTable($table));
        }
    }

    private function saveRows(string $table, string $condition): void
    {
        if ($this->database->hasTable($table)) {
            $this->backup->saveStatements("rows $table", $this->dump->dumpRows($table, $condition));
        }
    }

    private function saveColumn(string $table, string $column): void
    {
        $sql = 'SELECT 1 FROM information_schema.COLUMNS '
            . 'WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ? AND COLUMN_NAME = ?';
        if ($this->database->fetchRows($sql, $table, $column) !== []) {
            $this->backup->saveStatements("column $table.$column", $this->dump->dumpColumn($table, $column));
        }
    }
}
