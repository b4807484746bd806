<?php

namespace Bitrix\Highloadblock\Practice;

use Bitrix\Highloadblock\HighloadBlockTable;
use Bitrix\Main\Application;
use Practice\Rows;
use Practice\UserFields\UserFieldTypes;

/** A block's user field is a column of its table. A multiple one also has a table, with a row for each value. */
final class BlockColumns
{
    private readonly ?string $table;

    public function __construct(private readonly int $blockId)
    {
        $this->table = Rows::selectRows('b_hlblock_entity', ['ID' => $blockId])->fetch()['TABLE_NAME'] ?? null;
    }

    /** @return array<string, array> */
    public function getUserFields(): array
    {
        return $GLOBALS['USER_FIELD_MANAGER']->GetUserFields(HighloadBlockTable::compileEntityId($this->blockId));
    }

    public function validateField(array $userField): ?string
    {
        return match (true) {
            $this->table === null => "There is no highload block $this->blockId.",
            str_ends_with($userField['FIELD_NAME'], '_REF') => 'The ending _REF is kept for references.',
            default => null,
        };
    }

    public function addField(array $userField): void
    {
        $connection = Application::getConnection();
        $type = UserFieldTypes::createField($userField)->getColumnType();
        $connection->query("ALTER TABLE `$this->table` ADD $userField[FIELD_NAME] $type");
        if ($userField['MULTIPLE'] === 'Y') {
            $type = UserFieldTypes::createField(['MULTIPLE' => 'N'] + $userField)->getColumnType();
            $connection->query("CREATE TABLE `{$this->getValueTableName($userField)}` (ID int NOT NULL, VALUE $type)");
        }
    }

    public function removeField(array $userField): void
    {
        if ($this->table !== null) {
            Application::getConnection()->dropColumn($this->table, $userField['FIELD_NAME']);
            $userField['MULTIPLE'] === 'Y'
                && Application::getConnection()->dropTable($this->getValueTableName($userField));
        }
    }

    public function renameTables(string $oldTable): void
    {
        Application::getConnection()->renameTable($oldTable, $this->table);
        foreach ($this->getMultipleFields() as $field) {
            Application::getConnection()->renameTable(
                $this->getValueTableName($field, $oldTable),
                $this->getValueTableName($field),
            );
        }
    }

    public function storeMultipleValues(mixed $recordId, array $row): void
    {
        foreach (array_intersect_key($this->getMultipleFields(), $row) as $name => $field) {
            Rows::deleteRows($this->getValueTableName($field), ['ID' => $recordId]);
            foreach ((array) ($row[$name] ?: []) as $value) {
                Application::getConnection()->add(
                    $this->getValueTableName($field),
                    ['ID' => $recordId, 'VALUE' => $value],
                );
            }
        }
    }

    private function getMultipleFields(): array
    {
        return array_filter($this->getUserFields(), static fn (array $field): bool => $field['MULTIPLE'] === 'Y');
    }

    private function getValueTableName(array $userField, ?string $table = null): string
    {
        return ($table ?? $this->table) . '_' . strtolower($userField['FIELD_NAME']);
    }
}
