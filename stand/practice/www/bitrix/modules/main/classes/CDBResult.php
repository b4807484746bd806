<?php

use Bitrix\Main\DB\Result;
use Practice\Partial;

class CDBResult
{
    use Partial;

    private Result $rows;

    /** @param Result|self|array|null $result */
    public function __construct(mixed $result = null)
    {
        $result = $result instanceof self ? $result->rows : $result;
        $this->rows = $result instanceof Result ? $result : new Result($result ?? []);
    }

    /** @return void */
    public function InitFromArray(array $rows)
    {
        $this->rows = new Result(array_values($rows));
    }

    /** @return array|false */
    public function Fetch()
    {
        return $this->rows->fetch();
    }

    /** @return array|false text is escaped for HTML, and kept as it was under the key with a tilde */
    public function GetNext(mixed $bTextHtmlAuto = true, mixed $use_tilda = true)
    {
        $next = [];
        foreach (($row = $this->Fetch()) ?: [] as $name => $value) {
            $isHtml = $bTextHtmlAuto && ($row["{$name}_TYPE"] ?? '') === 'html';
            $next[$name] = is_string($value) && !$isHtml ? htmlspecialcharsbx($value) : $value;
            $use_tilda && $next["~$name"] = $value;
        }
        return $next ?: false;
    }

    /** @return array|false also sets a global for each field */
    public function ExtractFields(string $strPrefix = 'str_', mixed $bDoEncode = true)
    {
        foreach (($row = $this->Fetch()) ?: [] as $name => $value) {
            $GLOBALS[$strPrefix . $name] = $bDoEncode && is_string($value) ? htmlspecialcharsbx($value) : $value;
        }
        return $row;
    }

    /** @return int */
    public function SelectedRowsCount()
    {
        return $this->rows->getSelectedRowsCount();
    }
}
