<?php

namespace Practice\UserFields;

use Bitrix\Main\ORM\Fields\ArrayField;
use Bitrix\Main\ORM\Fields\Field;
use Bitrix\Main\ORM\Fields\ScalarField;
use Practice\Gaps;
use Practice\Orm\FieldFactory;

/** Maps user field types to database and ORM types. */
final class UserFieldTypes
{
    private const DOCUMENTED = [
        'integer' => [
            'integer', 'enumeration', 'file', 'iblock_section', 'iblock_element', 'hlblock', 'employee', 'disk_file',
            'disk_version', 'vote', 'mail_message', 'url_preview', 'resourcebooking',
        ],
        'text' => ['string', 'string_formatted', 'url', 'money', 'address', 'video', 'crm', 'crm_status'],
        'float' => ['double'], 'boolean' => ['boolean'], 'date' => ['date'], 'datetime' => ['datetime'],
    ];
    private const BASE_TYPES = [
        'int' => 'integer', 'enum' => 'integer', 'file' => 'integer', 'double' => 'float', 'datetime' => 'datetime',
    ];

    /** @var \WeakMap<Field, true>|null */
    private static ?\WeakMap $valueTableFields = null;

    /** The ORM's type for a documented type, or for one that a module declares. */
    public static function getStorageType(string $type): string
    {
        foreach (self::DOCUMENTED as $storageType => $types) {
            if (in_array($type, $types, true)) {
                return $storageType;
            }
        }
        foreach (array_map('ExecuteModuleEventEx', GetModuleEvents('main', 'OnUserTypeBuildList', true)) as $info) {
            if (is_array($info) && ($info['USER_TYPE_ID'] ?? null) === $type) {
                return self::BASE_TYPES[$info['BASE_TYPE'] ?? ''] ?? 'text';
            }
        }
        Gaps::stop('the user field type {type}', type: $type);
    }

    /** @param array $userField a row of CUserTypeEntity::GetList */
    public static function createField(array $userField): ScalarField
    {
        $name = $userField['FIELD_NAME'];
        $settings = ['nullable' => true, 'required' => $userField['MANDATORY'] === 'Y'];
        $field = $userField['MULTIPLE'] === 'Y'
            ? (new ArrayField($name, $settings))->configureSerializationPhp()
            : FieldFactory::fromType(self::getStorageType($userField['USER_TYPE_ID']), $name, $settings);
        $isUpload = static fn (mixed $value): bool => is_array($value) && isset($value['name']);
        return $userField['USER_TYPE_ID'] !== 'file' ? $field : $field->addSaveDataModifier(
            static fn (mixed $value): mixed => $isUpload($value) || array_filter((array) $value, $isUpload)
                ? Gaps::stop('a file as the value of {name}', name: $name)
                : $value,
        );
    }

    /** @return list<ScalarField> the user fields of an entity that keeps their values in b_uts_ */
    public static function createEntityFields(string $entityId): array
    {
        self::$valueTableFields ??= new \WeakMap();
        $fields = array_map(
            self::createField(...),
            array_values($GLOBALS['USER_FIELD_MANAGER']->GetUserFields($entityId)),
        );
        foreach ($fields as $field) {
            self::$valueTableFields[$field] = true;
        }
        return $fields;
    }

    public static function isInValueTable(Field $field): bool
    {
        return isset(self::$valueTableFields[$field]);
    }
}
