<?php

use Bitrix\Main\Application;
use Practice\Partial;
use Practice\Rows;
use Practice\UserFields\UserFieldTypes;

/** The values of user fields. */
class CUserTypeManager
{
    use Partial;

    public const BASE_TYPE_INT = 'int';
    public const BASE_TYPE_FILE = 'file';
    public const BASE_TYPE_ENUM = 'enum';
    public const BASE_TYPE_DOUBLE = 'double';
    public const BASE_TYPE_DATETIME = 'datetime';
    public const BASE_TYPE_STRING = 'string';

    /** @return array<string, array> each field by name, with its VALUE for `$valueId` */
    public function GetUserFields(string $entityId, mixed $valueId = 0, mixed $language = false): array
    {
        $list = CUserTypeEntity::GetList(['SORT' => 'asc'], ['=ENTITY_ID' => $entityId, 'LANG' => $language ?: null]);
        $fields = [];
        while ($field = $list->Fetch()) {
            $stored ??= $valueId
                ? Rows::selectRows(self::getTableName('uts', $entityId), ['VALUE_ID' => $valueId])->fetch()
                : [];
            $value = $stored[$field['FIELD_NAME']] ?? false;
            $value = $value && $field['MULTIPLE'] === 'Y' ? unserialize($value) : $value;
            $isDate = $value && is_string($value) && str_starts_with($field['USER_TYPE_ID'], 'date');
            $value = $isDate ? (string) UserFieldTypes::createField($field)->convertValueFromDb($value) : $value;
            $fields[$field['FIELD_NAME']] = $field + ['VALUE' => $value];
        }
        return $fields;
    }

    public function GetUserFieldValue(string $entityId, string $fieldName, mixed $valueId): mixed
    {
        return $this->GetUserFields($entityId, $valueId)[$fieldName]['VALUE'] ?? false;
    }

    public function Update(string $entityId, mixed $valueId, array $values): bool
    {
        $connection = Application::getConnection();
        $fields = array_intersect_key($this->GetUserFields($entityId), $values);
        foreach ($fields as $name => $field) {
            $modify = static fn (mixed $value, callable $modifier): mixed => $modifier($value);
            $value = array_reduce(UserFieldTypes::createField($field)->getSaveDataModifiers(), $modify, $values[$name]);
            $row = ['VALUE_ID' => $valueId, $name => $value];
            $connection->query(
                $connection->getSqlHelper()->prepareMerge(self::getTableName('uts', $entityId), [], $row, $row)[0],
            );
            $owner = ['VALUE_ID' => $valueId, 'FIELD_ID' => $field['ID']];
            Rows::deleteRows(self::getTableName('utm', $entityId), $owner);
            foreach ($field['MULTIPLE'] === 'Y' ? ($values[$name] ?: []) : [] as $item) {
                Rows::insertRow(self::getTableName('utm', $entityId), $owner + ['VALUE' => $item]);
            }
        }
        return $fields !== [];
    }

    public function Delete(string $entityId, mixed $valueId): void
    {
        foreach ($this->GetUserFields($entityId) ? ['uts', 'utm'] : [] as $kind) {
            Rows::deleteRows(self::getTableName($kind, $entityId), ['VALUE_ID' => $valueId]);
        }
    }

    /** A no-op: fields are never cached. */
    public function CleanCache(): void
    {
    }

    private static function getTableName(string $kind, string $entityId): string
    {
        return strtolower("b_{$kind}_$entityId");
    }
}
