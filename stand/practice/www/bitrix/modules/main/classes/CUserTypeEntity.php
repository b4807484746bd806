<?php

use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;
use Practice\UserFields\ValueTables;

class CUserTypeEntity
{
    use Partial;

    private const LABELS = [
        'EDIT_FORM_LABEL',
        'LIST_COLUMN_LABEL',
        'LIST_FILTER_LABEL',
        'ERROR_MESSAGE',
        'HELP_MESSAGE',
    ];
    private const FIXED = ['ENTITY_ID', 'FIELD_NAME', 'USER_TYPE_ID', 'MULTIPLE'];

    /** With LANG in the filter, a row has its labels in that language. */
    public static function GetList(mixed $aSort = [], mixed $aFilter = []): CDBResult
    {
        $expandRow = static function (array $row) use ($aFilter): array {
            $labels = isset($aFilter['LANG']) ? self::getLabels($row['ID']) : [];
            $localizedLabels = array_map(
                static fn (array $texts): ?string => $texts[$aFilter['LANG']] ?? null,
                $labels,
            );
            return ['SETTINGS' => unserialize((string) $row['SETTINGS']) ?: []] + $row + $localizedLabels;
        };
        return new CDBResult(array_map($expandRow, self::getLegacyTable()->findRows($aFilter, $aSort)));
    }

    public static function GetByID(mixed $id): array|false
    {
        $field = self::GetList([], ['ID' => (int) $id])->Fetch();
        return $field ? $field + self::getLabels($id) : false;
    }

    public function Add(array $fields): int|false
    {
        $fields += ['ENTITY_ID' => '', 'FIELD_NAME' => '', 'MULTIPLE' => 'N', 'MANDATORY' => 'N'];
        $key = ['=ENTITY_ID' => $fields['ENTITY_ID'], '=FIELD_NAME' => $fields['FIELD_NAME']];
        $problem = match (true) {
            !preg_match('/^[0-9A-Z_]{1,50}$/D', $fields['ENTITY_ID']) => 'ENTITY_ID takes capitals, digits and _.',
            !preg_match('/^UF_[0-9A-Z_]{1,47}$/D', $fields['FIELD_NAME']) => 'FIELD_NAME is UF_ and capitals.',
            empty($fields['USER_TYPE_ID']) => 'USER_TYPE_ID is required.',
            self::GetList([], $key)->Fetch() !== false => "The field $fields[FIELD_NAME] already exists.",
            default => ValueTables::forEntity($fields['ENTITY_ID'])->validateField($fields),
        };
        if ($problem !== null) {
            $GLOBALS['APPLICATION']->ThrowException($problem);
            return false;
        }
        ValueTables::forEntity($fields['ENTITY_ID'])->addField($fields);
        $id = self::getLegacyTable()->add(self::toRow($fields));
        self::setLabels($id, $fields);
        return $id;
    }

    public function Update(mixed $id, array $fields): bool
    {
        self::getLegacyTable()->update($id, array_diff_key(self::toRow($fields), array_flip(self::FIXED)));
        self::setLabels($id, $fields);
        return true;
    }

    public function Delete(mixed $id): bool
    {
        $field = self::GetByID($id);
        if ($field) {
            Rows::deleteRows('b_user_field', ['ID' => $id]);
            Rows::deleteRows('b_user_field_lang', ['USER_FIELD_ID' => $id]);
            Rows::deleteRows('b_user_field_enum', ['USER_FIELD_ID' => $id]);
            ValueTables::forEntity($field['ENTITY_ID'])->removeField($field);
        }
        return $field !== false;
    }

    public function DropEntity(string $entityId): bool
    {
        array_map(
            $this->Delete(...),
            array_column(self::getLegacyTable()->findRows(['=ENTITY_ID' => $entityId ?: false]), 'ID'),
        );
        return true;
    }

    private static function getLegacyTable(): LegacyTable
    {
        return new LegacyTable('b_user_field', ignoredKeys: ['LANG'], isComplete: true);
    }

    private static function toRow(array $fields): array
    {
        return (isset($fields['SETTINGS']) ? ['SETTINGS' => serialize($fields['SETTINGS'])] : []) + $fields;
    }

    /** @return array<string, array<string, string>> each label by language */
    private static function getLabels(mixed $id): array
    {
        $rows = Rows::selectRows('b_user_field_lang', ['USER_FIELD_ID' => $id])->fetchAll();
        $texts = static fn (string $label): array => array_column($rows, $label, 'LANGUAGE_ID');
        return array_combine(self::LABELS, array_map($texts, self::LABELS));
    }

    /** If `$fields` has any label, all labels are replaced. */
    private static function setLabels(mixed $id, array $fields): void
    {
        $rows = [];
        foreach (array_filter(array_intersect_key($fields, array_flip(self::LABELS)), 'is_array') as $label => $texts) {
            foreach ($texts as $language => $text) {
                $rows[$language][$label] = $text;
            }
        }
        $rows && Rows::deleteRows('b_user_field_lang', ['USER_FIELD_ID' => $id]);
        foreach ($rows as $language => $row) {
            Rows::insertRow(
                'b_user_field_lang',
                $row + ['USER_FIELD_ID' => $id, 'LANGUAGE_ID' => $language],
                'REPLACE',
            );
        }
    }
}
