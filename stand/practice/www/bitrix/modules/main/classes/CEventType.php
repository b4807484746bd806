<?php

use Practice\Gaps;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

/** A type of mail event has a row for each language. */
class CEventType
{
    use Partial;

    /** @var string */
    public $LAST_ERROR = '';

    public static function GetList(mixed $arFilter = [], mixed $arOrder = []): CDBResult
    {
        return new CDBResult(self::getLegacyTable()->findRows($arFilter, $arOrder));
    }

    public static function GetByID(mixed $name, mixed $language): CDBResult
    {
        return self::GetList(['=EVENT_NAME' => $name ?: false, 'LID' => $language]);
    }

    public static function Add(array $arFields): int|false
    {
        [$name, $language] = [$arFields['EVENT_NAME'] ?? '', $arFields['LID'] ?? $arFields['SITE_ID'] ?? ''];
        is_array($language) && Gaps::stop('several languages in CEventType::Add');
        if (!$name || !$language || self::GetByID($name, $language)->Fetch()) {
            $GLOBALS['APPLICATION']->ThrowException('A type needs a name and a language that no other type has.');
            return false;
        }
        return self::getLegacyTable()->add(['LID' => $language] + array_diff_key($arFields, ['SITE_ID' => true]));
    }

    public static function Update(array $arID, array $arFields): bool
    {
        foreach (self::getLegacyTable()->findRows($arID) as $type) {
            self::getLegacyTable()->update($type['ID'], $arFields);
        }
        return true;
    }

    /** Deletes by event name or by filter. The mail templates are not deleted. */
    public static function Delete(mixed $arID): bool
    {
        $filter = is_array($arID) ? array_filter($arID) : ['=EVENT_NAME' => $arID ?: false];
        foreach ($filter ? self::getLegacyTable()->findRows($filter) : [] as $type) {
            Rows::deleteRows('b_event_type', ['ID' => $type['ID']]);
        }
        return $filter !== [];
    }

    private static function getLegacyTable(): LegacyTable
    {
        return new LegacyTable('b_event_type', ['TYPE_ID' => 'EVENT_NAME'], isComplete: true);
    }
}
