<?php

namespace Practice\UserFields;

use Bitrix\Highloadblock\Practice\BlockColumns;
use Bitrix\Main\Application;
use Bitrix\Main\Loader;
use Practice\Rows;

/** An entity's two value tables are created with its first user field and dropped with its last. */
final class ValueTables
{
    /** A highload block keeps the values in its own table. */
    public static function forEntity(string $entityId): self|BlockColumns
    {
        return preg_match('/^HLBLOCK_(\d+)$/', $entityId, $match) && Loader::includeModule('highloadblock')
            ? new BlockColumns((int) $match[1])
            : new self(strtolower($entityId));
    }

    private function __construct(private readonly string $entity)
    {
    }

    public function validateField(array $userField): ?string
    {
        return null;
    }

    public function addField(array $userField): void
    {
        $type = UserFieldTypes::createField($userField)->getColumnType();
        array_map(Application::getConnection()->query(...), [
            "CREATE TABLE IF NOT EXISTS b_uts_$this->entity (VALUE_ID int PRIMARY KEY)",
            "CREATE TABLE IF NOT EXISTS b_utm_$this->entity"
                . ' (ID int AUTO_INCREMENT PRIMARY KEY, VALUE_ID int, FIELD_ID int, VALUE text)',
            "ALTER TABLE b_uts_$this->entity ADD $userField[FIELD_NAME] $type",
        ]);
    }

    /** Call after the field's row has been deleted from b_user_field. */
    public function removeField(array $userField): void
    {
        if (Rows::selectRows('b_user_field', ['ENTITY_ID' => $userField['ENTITY_ID']])->fetch()) {
            Application::getConnection()->dropColumn("b_uts_$this->entity", $userField['FIELD_NAME']);
            Rows::deleteRows("b_utm_$this->entity", ['FIELD_ID' => $userField['ID']]);
        } else {
            Application::getConnection()->query("DROP TABLE IF EXISTS b_uts_$this->entity, b_utm_$this->entity");
        }
    }
}
