<?php

use Practice\LastError;
use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** Mail templates. */
class CEventMessage
{
    use LastError;
    use Partial;

    private const SITE_SUBQUERY = 'SELECT EVENT_MESSAGE_ID FROM b_event_message_site WHERE SITE_ID IN (?@)';
    private const SYNONYMS = [
        'TYPE_ID' => 'EVENT_NAME',
        'TYPE' => 'EVENT_NAME',
        'FROM' => 'EMAIL_FROM',
        'TO' => 'EMAIL_TO',
    ];

    public static function GetList(mixed $by = 'id', mixed $order = 'desc', mixed $arFilter = []): CDBResult
    {
        $unpack = static fn (array $row): array =>
            ['ADDITIONAL_FIELD' => unserialize((string) $row['ADDITIONAL_FIELD']) ?: [], 'SITE_ID' => $row['LID']]
                + $row;
        return new CDBResult(array_map(
            $unpack,
            self::getLegacyTable()->findRows($arFilter, LegacyTable::normalizeOrder($by, $order)),
        ));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList(arFilter: ['ID' => (int) $id]);
    }

    public static function GetSite(mixed $id): CDBResult
    {
        $sites = array_column(
            Rows::selectRows('b_event_message_site', ['EVENT_MESSAGE_ID' => $id])->fetchAll(),
            'SITE_ID',
        );
        $expandSite = static fn (string $site): array => ['SITE_ID' => $site] + (CSite::GetArrayByID($site) ?: []);
        return new CDBResult(array_map($expandSite, $sites));
    }

    public function Add(array $arFields): int|false
    {
        return $this->saveMessage(null, $arFields + ['EVENT_NAME' => '', 'LID' => $arFields['SITE_ID'] ?? []]);
    }

    public function Update(mixed $id, array $arFields): bool
    {
        return $this->saveMessage((int) $id, $arFields) !== false;
    }

    public static function Delete(mixed $id): bool
    {
        Rows::deleteRows('b_event_message_site', ['EVENT_MESSAGE_ID' => (int) $id]);
        Rows::deleteRows('b_event_message', ['ID' => (int) $id]);
        return true;
    }

    private function saveMessage(?int $id, array $fields): int|false
    {
        empty($fields['FILE']) || Gaps::stop('files of a mail template');
        $sites = isset($fields['LID']) ? array_unique((array) $fields['LID']) : null;
        $isBlank = static fn (string $name): bool => array_key_exists($name, $fields) && !$fields[$name];
        $problems = [
            'The template needs a type of event.' => $isBlank('EVENT_NAME'),
            'The template needs a sender and a recipient.' => $isBlank('EMAIL_FROM') || $isBlank('EMAIL_TO'),
            'The template needs sites that exist.' =>
                $sites === [] || in_array(false, array_map(CSite::GetArrayByID(...), $sites ?? []), true),
        ];
        if ($this->recordErrors($problems)) {
            return false;
        }
        $row = array_filter(['LID' => current($sites ?? [])]) + array_diff_key($fields, ['SITE_ID' => true]);
        isset($row['ADDITIONAL_FIELD']) && $row['ADDITIONAL_FIELD'] = serialize($row['ADDITIONAL_FIELD']);
        $id === null ? $id = self::getLegacyTable()->add($row) : self::getLegacyTable()->update($id, $row);
        $sites && Rows::deleteRows('b_event_message_site', ['EVENT_MESSAGE_ID' => $id]);
        foreach ($sites ?? [] as $site) {
            Rows::insertRow('b_event_message_site', ['EVENT_MESSAGE_ID' => $id, 'SITE_ID' => $site]);
        }
        return $id;
    }

    private static function getLegacyTable(): LegacyTable
    {
        $sites = ['SITE_ID' => self::SITE_SUBQUERY, 'LID' => self::SITE_SUBQUERY];
        return new LegacyTable('b_event_message', self::SYNONYMS + ['SITE_ID' => 'LID'], $sites, isComplete: true);
    }
}
