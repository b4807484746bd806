<?php

use Bitrix\Main\Loader;
use Practice\LastError;
use Practice\Partial;
use Practice\LegacyTable;
use Practice\Rows;

class CSite
{
    use LastError;
    use Partial;

    /** The fields that a site or a language inherits from its regional settings. */
    public const CULTURE = ['FORMAT_DATE' => FORMAT_DATE, 'FORMAT_DATETIME' => FORMAT_DATETIME, 'CHARSET' => 'UTF-8'];

    public static function GetList(mixed $by = 'sort', mixed $order = 'asc', mixed $arFilter = []): CDBResult
    {
        $sites = new LegacyTable('b_lang', ['ID' => 'LID', 'DEFAULT' => 'DEF', 'LENDIR' => 'DIR'], isComplete: true);
        // Sorting by "def" puts the default site first.
        $order = is_string($by) && strtolower($by) === 'def'
            ? ['DEF' => 'desc']
            : LegacyTable::normalizeOrder($by, $order);
        $expandRow = static fn (array $site): array =>
            $site + ['ID' => $site['LID'], 'ABS_DOC_ROOT' => Loader::getDocumentRoot()] + self::CULTURE;
        return new CDBResult(array_map($expandRow, $sites->findRows($arFilter, $order)));
    }

    public static function GetByID(mixed $id): CDBResult
    {
        return self::GetList(arFilter: ['=ID' => $id ?: false]);
    }

    public static function GetArrayByID(mixed $id): array|false
    {
        return self::GetByID($id)->Fetch();
    }

    public static function GetDefSite(mixed $id = false): string
    {
        return $id ?: self::GetList('def')->Fetch()['LID'];
    }

    public static function GetSiteDocRoot(mixed $id): string
    {
        return Loader::getDocumentRoot();
    }

    public static function GetDateFormat(string $type = 'FULL'): string
    {
        return $type === 'FULL' ? FORMAT_DATETIME : FORMAT_DATE;
    }

    public static function InDir(string $dir): bool
    {
        return str_starts_with($GLOBALS['APPLICATION']->GetCurPage(), $dir);
    }

    public static function InGroup(array $groups): bool
    {
        return array_intersect($groups, $GLOBALS['USER']->GetUserGroupArray()) !== [];
    }

    public function Add(array $arFields): string|false
    {
        $id = (string) ($arFields['LID'] ?? '');
        $problems = [
            'The id of a site is two characters that no site has.' => strlen($id) !== 2 || self::GetArrayByID($id),
            'The site needs a name and a directory.' => empty($arFields['NAME']) || empty($arFields['DIR']),
            'The site needs a language that exists.' => !CLanguage::GetByID($arFields['LANGUAGE_ID'] ?? '')->Fetch(),
        ];
        if ($this->recordErrors($problems)) {
            return false;
        }
        ($arFields['DEF'] ?? '') === 'Y' && Rows::updateRows('b_lang', ['DEF' => 'N'], []);
        (new LegacyTable('b_lang'))->add($arFields);
        return $id;
    }

    /** Fails while an iblock or a mail template is bound to the site. */
    public static function Delete(mixed $id): bool
    {
        $isBound = static fn (string $table): bool => Rows::selectRows($table, ['SITE_ID' => $id])->fetch() !== false;
        $isAvailable = !$isBound('b_iblock_site') && !$isBound('b_event_message_site');
        $isAvailable && Rows::deleteRows('b_lang', ['LID' => $id]);
        return $isAvailable;
    }
}
