<?php

use Bitrix\Iblock\Practice\ListedElement;
use Practice\Partial;

class CIBlockResult extends CDBResult
{
    use Partial;

    public function GetNextElement(mixed $bTextHtmlAuto = true, mixed $use_tilda = true): ListedElement|false
    {
        $fields = $this->GetNext($bTextHtmlAuto, $use_tilda);
        return $fields ? new ListedElement($fields) : false;
    }
}
