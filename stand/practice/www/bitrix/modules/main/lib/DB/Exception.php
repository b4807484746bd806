<?php

namespace Bitrix\Main\DB;

use Bitrix\Main\SystemException;

class Exception extends SystemException
{
    public function __construct(mixed $message = '', protected mixed $databaseMessage = '', mixed $previous = null)
    {
        parent::__construct(trim("$message $databaseMessage"));
    }

    /** @return string */
    public function getDatabaseMessage()
    {
        return $this->databaseMessage;
    }
}
