<?php

namespace Bitrix\Iblock\Practice;

use Practice\Gaps;
use Practice\Partial;

/** The object that GetNextElement returns. */
final class ListedElement
{
    use Partial;

    public function __construct(public readonly array $fields)
    {
    }

    public function GetFields(): array
    {
        return $this->fields;
    }

    /**
     * Keyed by property code. VALUE is escaped and ~VALUE is not; a multiple property has lists, or false. A list
     * property's value is its text.
     */
    public function GetProperties(mixed $arOrder = false, array $arFilter = []): array
    {
        $iblockId = $this->fields['IBLOCK_ID'] ?? Gaps::stop('GetProperties after a select without IBLOCK_ID');
        $rows = \CIBlockElement::GetProperty($iblockId, $this->fields['ID'], $arOrder ?: ['SORT' => 'asc'], $arFilter);
        $properties = [];
        while ($row = $rows->Fetch()) {
            $text = (string) ($row['VALUE_ENUM'] ?? $row['VALUE']);
            $value = ['VALUE' => htmlspecialcharsbx($text), '~VALUE' => $text, 'DESCRIPTION' => $row['DESCRIPTION']];
            $value += ['VALUE_XML_ID' => $row['VALUE_XML_ID']];
            $value += ['VALUE_ENUM_ID' => $row['VALUE_ENUM'] === null ? null : $row['VALUE']];
            $code = $row['CODE'] ?: $row['ID'];
            foreach ($row['MULTIPLE'] === 'Y' ? $value : [] as $key => $item) {
                $value[$key] = $row['VALUE'] === null ? false : [...$properties[$code][$key] ?? [], $item];
            }
            $properties[$code] = $value + $row;
        }
        return $properties;
    }
}
